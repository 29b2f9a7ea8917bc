"""What the driver promises beyond behaving the same."""

import inspect
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from bridge import SWEEP, pyc_of, report, run
from support import execute, library_sources, named, split

ASYNCIO_WORKLOAD = """
import asyncio
async def echo(queue, log):
    async with asyncio.Lock():
        while (item := await queue.get()) is not None:
            log.append(await asyncio.sleep(0, item * 2))
async def numbers():
    try:
        for n in range(4): yield await asyncio.sleep(0, n)
    finally: print("numbers closed")
async def main():
    queue, log = asyncio.Queue(2), []
    worker = asyncio.create_task(echo(queue, log))
    async for n in numbers(): await queue.put(n)
    await queue.put(None)
    slow = asyncio.wait_for(asyncio.sleep(60), 0.01)
    print(await asyncio.gather(worker, slow, return_exceptions=True), log)
    for done in asyncio.as_completed([asyncio.sleep(0, "one")]): print(await done)
asyncio.run(main())
names = [getattr(one, "co_name", "") for one in asyncio.sleep.__code__.co_consts]
print(any(name.startswith("torch_dynamo_resume_in_sleep") for name in names))
"""


class Driver(unittest.TestCase):
    def test_a_break_in_a_loop_hands_over_each_time_on_a_flat_stack(self):
        source = (
            "import sys\ndef f():\n  for n in range(3000):\n    graph_break()\n"
            "    frames.append(sys._getframe())\n"
            "  return {one.f_back.f_code.co_name for one in frames}"
        )
        frames = []
        self.assertEqual(execute(split(source, hand_over="driver"), frames=frames)["f"](), {"f"})
        self.assertEqual(len(set(frames)), 3000)

    def test_the_number_of_breaks_has_no_limit(self):
        source = "def f(x):\n" + "  x += 1\n  graph_break()\n" * 3000 + "  return x"
        code = split(source, hand_over="driver")
        self.assertEqual(len(named(code, "torch_dynamo_resume_in_f_at_")), 3000)
        self.assertEqual(execute(code)["f"](0), 3000)

    def test_f_locals_is_whole(self):
        source = "def f(a):\n  unread = 2\n  graph_break()\n  return look()"
        names = execute(
            split(source, hand_over="driver"), look=lambda: dict(sys._getframe(1).f_locals)
        )
        self.assertEqual(names["f"](1), {"a": 1, "unread": 2})

    def test_a_suspended_generator_shows_its_line_delegate_and_locals(self):
        source = "def f(inner):\n  a = 1\n  graph_break()\n  yield from inner\n  yield a"
        inner = iter([1])
        running = execute(split(source))["f"](inner)
        for line, delegate in (4, inner), (5, None):
            next(running)
            frame = running.gi_frame
            own = {name: value for name, value in frame.f_locals.items() if name[0] != "_"}
            self.assertEqual(
                (frame.f_lineno, running.gi_yieldfrom, own),
                (line, delegate, {"inner": inner, "a": 1}),
            )

    def test_a_frame_in_a_traceback_keeps_its_locals_across_a_break(self):
        source = (
            "def f(a):\n  try: 1 / 0\n  except Exception as error: kept = error\n"
            "  graph_break()\n  a += 1\n  return kept"
        )
        error = execute(split(source, hand_over="driver"))["f"](1)
        self.assertEqual(error.__traceback__.tb_frame.f_locals["a"], 2)

    def test_a_generator_expression_keeps_the_iterator_that_it_starts_with(self):
        source = "def f(xs): return list(graph_break() or x for x in xs)"
        for hand_over in "call", "driver":
            code = split(source, hand_over=hand_over)
            self.assertTrue(named(code, "torch_dynamo_resume_in_"))
            self.assertEqual(execute(code)["f"]([1, 2]), [1, 2])

    def test_the_code_grows_with_the_function(self):
        for line in "v{} = yield x", "v{} = graph_break()", "if x: v{} = yield [x for x in x]":
            sizes = []
            for count in 200, 800:
                body = "".join(f"  {line.format(n)}\n" for n in range(count))
                pyc = pyc_of(f"def f(x):\n  graph_break()\n{body}")
                sizes.append(len(run("split", pyc, hand_over="driver").output))
            self.assertLess(sizes[1], 5 * sizes[0], line)

    def test_thousands_of_yields_and_locals_are_within_the_limit_of_analysis(self):
        body = "".join(f"  v{n} = yield x\n" for n in range(24_000))
        run("split", pyc_of(f"def f(x):\n  graph_break()\n{body}"))

    def test_an_empty_local_is_found_among_thousands(self):
        stores = "".join(f"  v{n} = yield\n" for n in range(1500))
        source = f"def f():\n  graph_break()\n{stores}  del v1400\n  yield v1399\n  yield v1400"
        running = execute(split(source))["f"]()
        self.assertEqual([running.send(n or None) for n in range(1501)][-1], 1400)
        with self.assertRaisesRegex(UnboundLocalError, "v1400"):
            next(running)

    def test_the_kind_of_function_stays(self):
        for start, body, check in [
            ("def", "yield", inspect.isgeneratorfunction),
            ("async def", "pass", inspect.iscoroutinefunction),
            ("async def", "yield", inspect.isasyncgenfunction),
        ]:
            source = f"{start} f(a, *, b=1):\n  'Words.'\n  graph_break()\n  {body}"
            f = execute(split(source))["f"]
            self.assertEqual(
                (check(f), str(inspect.signature(f)), f.__doc__), (True, "(a, *, b=1)", "Words.")
            )
            pieces = report("split", pyc_of(source))["splits"][0]["pieces"]
            self.assertEqual([piece["kind"] for piece in pieces], ["head", "start", "resume"])

    @unittest.skipIf(sys.platform == "emscripten", "it has no event loop of its own")
    def test_asyncio_with_every_function_split(self):
        def printed(folder):
            command = [sys.executable, "-c", ASYNCIO_WORKLOAD]
            return subprocess.run(
                command, cwd=folder, capture_output=True, text=True, check=True
            ).stdout

        modules = {
            name: text for name, text in library_sources().items() if name.startswith("asyncio/")
        }
        with tempfile.TemporaryDirectory() as folder:
            expected = printed(folder).replace("False", "True")
            Path(folder, "asyncio").mkdir()
            for seed in range(100 if SWEEP else 4):
                for name, text in modules.items():
                    hand_over = "call" if seed % 2 else "driver"
                    output = run(
                        "split", pyc_of(text, name), random=seed, hand_over=hand_over
                    ).output
                    Path(folder, name + "c").write_bytes(output)
                self.assertEqual(printed(folder), expected, seed)
