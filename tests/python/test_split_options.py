"""Options that must leave a trace in a split, or say truly why they did not."""

import dis
import unittest
from contextlib import nullcontext

from bridge import load, pyc_of, report, run
from support import execute, named, split


class SplitOptions(unittest.TestCase):
    def test_the_statements_before_a_block_go_into_the_graph(self):
        for start, end in ("with make():", ""), ("try:", "  finally: pass\n"):
            source = (
                f"def f(x):\n  a = x + 1\n  b = a * 2\n  {start}\n    graph_break()\n{end}"
                "  return a, b"
            )
            for options in {}, {"with_": "reenter"}, {"hand_over": "driver"}:
                with self.subTest(start, **options):
                    code = split(source, graph_call=True, **options)
                    (graph,) = named(code, "__compiled_fn_")
                    self.assertEqual(graph.co_varnames, ("x", "a", "b"))
                    self.assertEqual(execute(code, make=nullcontext)["f"](1), (2, 4))

    def test_an_idle_graph_call_gives_its_reason(self):
        for body, words in ("pass", "no code that can move"), ("x = locals()", "by name"):
            pyc = pyc_of(f"def f(x):\n  if x: {body}\n  graph_break()\n  return x")
            self.assertIn(words, report("explore", pyc, graph_call=True)["idleGraphCall"])

    def test_unmarking_undoes_marking(self):
        pyc = pyc_of("def f(): return 1")
        marked = run("rewrite", pyc, passes="mark-returns").output
        for start in pyc, marked:
            result = run("rewrite", start, passes="mark-returns,unmark-returns")
            self.assertEqual(load(result.output), load(pyc))
            self.assertFalse(result.message)

    def test_the_pointless_jump_of_a_prologue_goes(self):
        def jumps(**options):
            (resume,) = named(split("def f():\n  graph_break()", **options), "torch_dynamo")
            return sum("JUMP" in one.opname for one in dis.get_instructions(resume))

        self.assertEqual((jumps(), jumps(passes="pointless-jumps")), (1, 0))

    def test_the_report_says_why_the_driver_was_used(self):
        for start, asked, way, words in [
            ("def", "call", "call", ""),
            ("def", "driver", "driver", ""),
            ("def", None, "driver", "unless the call is asked for"),
            ("async def", "call", "driver", "async generator"),
        ]:
            options = {"hand_over": asked} if asked else {}
            found = report("explore", pyc_of(f"{start} f():\n  yield graph_break()"), **options)
            self.assertEqual(found["handOver"]["way"], way)
            self.assertEqual("reason" in found["handOver"], bool(words))
            self.assertIn(words, found["handOver"].get("reason", ""))
