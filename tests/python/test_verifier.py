"""Each kind of fault, put into sound code, is found."""

import dis
import json
import sys
import unittest

from bridge import FAULT, attempt, dump, pyc_of, report, run


def sample(a, b):
    try:
        while a:
            a = print(a, b)
    except KeyError:
        return 7.5
    return b


CODE = sample.__code__


def patched(wanted, opname=None, argument=None, last=False):
    found = [i for i in dis.get_instructions(CODE) if wanted in i.opname][-1 if last else 0]
    code = bytearray(CODE.co_code)
    code[found.offset] = dis.opmap.get(opname, found.opcode)
    code[found.offset + 1] = found.arg or 0 if argument is None else argument
    return CODE.replace(co_code=bytes(code))


class Verifier(unittest.TestCase):
    def assert_found(self, kind, code):
        result = attempt("verify", dump(code), json=True)
        self.assertEqual(result.status, FAULT)
        self.assertIn(kind, [fault["kind"] for fault in json.loads(result.report)])

    def test_sound_code_has_no_fault(self):
        self.assertEqual(report("verify", dump(CODE)), [])

    def test_faults_in_instructions(self):
        self.assert_found("stack-underflow", patched("LOAD_FAST", "POP_TOP"))
        self.assert_found("unequal-depths", patched("STORE_FAST", "NOP"))
        self.assert_found("operand-out-of-range", patched("LOAD_GLOBAL", argument=200))
        self.assert_found("off-boundary", patched("POP_JUMP", argument=250))
        endless = (lambda a: a).__code__
        self.assert_found("falls-off-end", endless.replace(co_code=endless.co_code[:-2]))

    def test_faults_in_fields(self):
        self.assert_found("stack-size", CODE.replace(co_stacksize=1))
        self.assert_found("ill-formed-table", CODE.replace(co_linetable=CODE.co_linetable[:-1]))
        if sys.version_info >= (3, 11):
            self.assert_found("ill-formed-table", CODE.replace(co_exceptiontable=b"\x81\x41"))
            self.assert_found(
                "off-boundary", CODE.replace(co_exceptiontable=b"\x81\x01\x41\x30\x00")
            )

    def test_misplaced_nulls_and_blocks(self):
        order = ["PUSH_NULL", "LOAD_GLOBAL f"][:: 1 if sys.version_info >= (3, 13) else -1]
        bodies = {
            ("PUSH_NULL", "RETURN_VALUE"): "consumes a NULL as a value",
            (*order, "CALL 0", "RETURN_VALUE"): "wrong order",
        }
        if sys.version_info < (3, 11):
            bodies = {("POP_BLOCK", "LOAD_CONST 1", "RETURN_VALUE"): "no open try or with"}
        preamble = run("text", pyc_of("")).output.split(b"code @")[0]
        for lines, words in bodies.items():
            result = attempt("asm", preamble + "\n".join(["code @0 f", *lines]).encode())
            self.assertEqual((result.status, result.output), (FAULT, b""))
            self.assertRegex(result.message, rf"^line \d+: .*{words}")
