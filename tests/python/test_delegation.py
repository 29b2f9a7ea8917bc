"""Generators and coroutines that hand over by a call."""

import inspect
import types
import unittest

from bridge import load, pyc_of
from support import execute, named, split

REFUSES_TO_CLOSE = """
{} f():
    graph_break()
    for n in range(2):
        try:
            {}
        except GeneratorExit as error:
            seen.append(error.args)
    return "done"
"""


@types.coroutine
def pause(value):
    yield value


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except BaseException as error:
        return repr(error)


class Delegation(unittest.TestCase):
    def test_the_resume_function_is_of_the_same_kind_and_the_head_waits_for_it(self):
        for source, flag, delegate in [
            ("def f():\n  graph_break()\n  yield 1", inspect.CO_GENERATOR, "gi_yieldfrom"),
            ("async def f():\n  graph_break()\n  await pause(1)", inspect.CO_COROUTINE, "cr_await"),
        ]:
            code = split(source, hand_over="call")
            (resume,) = named(code, "torch_dynamo_resume_in_f")
            running = execute(code, pause=pause)["f"]()
            self.assertEqual(running.send(None), 1)
            self.assertTrue(resume.co_flags & flag)
            self.assertEqual(getattr(running, delegate).__name__, resume.co_name)

    def test_a_relay_stands_only_where_a_handler_can_refuse_to_close(self):
        for ending, relays in ("finally: g()", 0), ("finally: yield", 1), ("except E: pass", 1):
            source = f"def f():\n  graph_break()\n  try: yield\n  {ending}"
            self.assertEqual(len(named(split(source, hand_over="call"), "__relay")), relays, ending)

    def test_a_part_can_refuse_to_close_with_no_builtins(self):
        def story(code, first):
            names = {"pause": pause, "range": range, "GeneratorExit": GeneratorExit, "seen": []}
            running = execute(code, __builtins__={}, **names)["f"]()
            throw = (running.throw, GeneratorExit("thrown"))
            steps = [(running.send, None), throw if first else (running.close,)]
            steps += [(running.close,) if first else throw, (running.send, None)]
            return [attempt(*step) for step in steps], names["seen"]

        for start, waits in ("def", "yield n"), ("async def", "await pause(n)"):
            source = REFUSES_TO_CLOSE.format(start, waits)
            for first in False, True:
                self.assertEqual(
                    story(split(source, hand_over="call"), first),
                    story(load(pyc_of(source)), first),
                )

    def test_a_generator_made_a_coroutine_can_still_delegate_to_one(self):
        async def inner():
            return await pause(1)

        f = execute(split("def f(c):\n  graph_break()\n  yield from c", hand_over="call"))["f"]
        self.assertEqual(list(types.coroutine(f)(inner())), [1])
