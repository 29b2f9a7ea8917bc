"""split, decompile, verify and show, on live functions."""

import asyncio
import base64
import contextlib
import dis
import functools
import inspect
import io
import marshal
import sys
import unittest
import warnings
from pathlib import Path
from unittest import mock
from urllib.parse import urlparse
from urllib.request import url2pathname

import opsplit
from opsplit import _commands, _page, graph_break
from pages import view_of_page

events = []


def frame_name():
    return sys._getframe(1).f_code.co_name


def is_resumed(name):
    return name.startswith("torch_dynamo_resume_in_")


def marked(x):
    """Its docstring."""
    y = x + 1
    graph_break()
    return y * 2, frame_name()


def unmarked(x):
    y = abs(x)
    return y, frame_name()


CALL_LINE = unmarked.__code__.co_firstlineno + 1
CALL_OFFSET = next(
    one.offset for one in dis.get_instructions(unmarked) if one.opname in ("CALL", "CALL_FUNCTION")
)


def note_failure():
    events.append("failed")


def template():
    events.append("before")
    BREAK  # noqa: B018, F821
    events.append("after")


def passing_through(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)

    return wrapper


def with_constants(function, replacements):
    constants = tuple(replacements.get(one, one) for one in function.__code__.co_consts)
    function.__code__ = function.__code__.replace(co_consts=constants)
    return function


class Base:
    def forward(self, x):
        return x + 1


class Model(Base):
    """What the package asks of an nn.Module is a forward method."""

    def forward(self, x):
        opsplit.graph_break()
        return super().forward(x), frame_name()


class Split(unittest.TestCase):
    def setUp(self):
        events.clear()

    def test_at_a_marker_and_leaves_the_original_alone(self):
        value, name = opsplit.split(marked)(2)
        self.assertEqual(value, 6)
        self.assertTrue(is_resumed(name), name)
        self.assertEqual(marked(2), (6, "marked"))

    def test_keeps_globals_closure_defaults_and_names(self):
        total = 0

        def add(step=1, *, times: int = 2):
            nonlocal total
            graph_break()
            total += step * times
            return frame_name()

        add.note = "kept"
        split = opsplit.split(add)
        self.assertTrue(is_resumed(split()))
        add(10)
        self.assertEqual(total, 22)
        self.assertIs(split.__globals__, globals())
        self.assertIs(split.__closure__[0], add.__closure__[0])
        self.assertEqual(inspect.signature(split), inspect.signature(add))
        self.assertEqual((split.__qualname__, split.note), (add.__qualname__, "kept"))
        self.assertIs(inspect.unwrap(split), split)
        self.assertEqual(opsplit.split(marked).__doc__, "Its docstring.")

    def test_where_the_options_say(self):
        for options in ({"line": CALL_LINE}, {"at": CALL_OFFSET}, {"at": [CALL_OFFSET]}):
            with self.subTest(options):
                value, name = opsplit.split(unmarked, **options)(-3)
                self.assertEqual(value, 3)
                self.assertTrue(is_resumed(name), name)

    def test_a_guard_and_a_template(self):
        with self.assertRaises(TypeError):
            opsplit.split(unmarked, line=CALL_LINE, guard="note_failure")("no number")
        opsplit.split(unmarked, line=CALL_LINE, around=template)(1)
        self.assertEqual(events, ["failed", "before", "after"])

    def test_with_is_spelled_with_an_underscore(self):
        class Manager:
            def __enter__(self):
                events.append("enter")

            def __exit__(self, *error):
                events.append("exit")

        def inside():
            with Manager():
                graph_break()

        opsplit.split(inside, with_="carry")()
        self.assertEqual(events, ["enter", "exit"])
        opsplit.split(inside, with_="reenter")()
        self.assertGreater(events[2:].count("enter"), 1)

    def test_a_method_a_module_and_a_code_object(self):
        for subject in (Model().forward, Model()):
            value, name = opsplit.split(subject)(1)
            self.assertEqual(value, 2)
            self.assertTrue(is_resumed(name), name)
        names = {}
        exec(opsplit.split(compile(inspect.getsource(marked), "", "exec")), globals(), names)
        self.assertTrue(is_resumed(names["marked"](1)[1]))

    def test_a_generator_and_a_coroutine(self):
        def counting():
            yield 1
            graph_break()
            yield frame_name()

        async def waiting():
            await asyncio.sleep(0)
            graph_break()
            return frame_name()

        first, name = opsplit.split(counting)()
        self.assertEqual(first, 1)
        self.assertTrue(is_resumed(name), name)
        self.assertTrue(is_resumed(asyncio.run(opsplit.split(waiting)())))

    def test_the_driver(self):
        value, name = opsplit.split(marked, hand_over="driver")(2)
        self.assertEqual(value, 6)
        self.assertTrue(is_resumed(name), name)

    def test_constants_that_marshal_refuses_or_copies_stay_the_live_ones(self):
        class Size(tuple):
            pass

        def holder():
            before = "a"
            graph_break()
            return before, "b", "c", "d", "e", lambda: "a"

        live = {"a": object(), "b": globals(), "c": Size([2]), "d": [], "e": (1, bytearray(b"x"))}
        *values, _ = opsplit.split(with_constants(holder, live))()
        for value, expected in zip(values[:4], live.values(), strict=False):
            self.assertIs(value, expected)
        self.assertIs(values[4][1], live["e"][1])

    def test_nothing_to_split_is_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "nothing was split"):
            self.assertEqual(opsplit.split(unmarked)(-1), (1, "unmarked"))
        with self.assertWarnsRegex(UserWarning, "below the decorator"):
            opsplit.split(passing_through(marked))
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            opsplit.split(marked)

    def test_mistakes_name_their_cause(self):
        for options, status, words in [
            ({"line": 1}, "refused", "line 1 has no point"),
            ({"lines": 1}, "usage", "lines"),
            ({"hand_over": "post"}, "usage", "driver"),
        ]:
            with self.subTest(options):
                with self.assertRaisesRegex(opsplit.OpsplitError, words) as raised:
                    opsplit.split(unmarked, **options)
                self.assertEqual(raised.exception.status, status)
        with self.assertRaisesRegex(TypeError, "guard must be a string"):
            opsplit.split(marked, guard=note_failure)
        with self.assertRaisesRegex(TypeError, "cannot be split"):
            opsplit.split(len)


class Read(unittest.TestCase):
    def test_decompile_gives_a_function_that_behaves_alike(self):
        for subject in (unmarked, unmarked.__code__, passing_through(unmarked)):
            names = {}
            exec(opsplit.decompile(subject), globals(), names)
            self.assertEqual(names["unmarked"](-4), (4, "unmarked"))

    def test_decompile_has_python_check_its_text(self):
        self.assertNotIn("not exact", opsplit.decompile(opsplit.split(marked)))
        self.assertNotIn("not exact", opsplit.decompile(Model.forward))
        for wrong, words in [("def unmarked(x): pass", "other instructions"), ("(", "not compile")]:
            compiler = mock.Mock(side_effect=lambda _, text=wrong: compile(text, "", "exec"))
            with mock.patch.object(_commands, "compile_source", compiler):
                self.assertRegex(opsplit.decompile(unmarked), f"^# not exact: .*{words}")
            self.assertIn("def unmarked(", compiler.call_args.args[0])

    def test_decompile_shows_an_opaque_constant_by_its_text(self):
        self.assertIn(
            "range(0, 7)", opsplit.decompile(with_constants(lambda: "a", {"a": range(7)}))
        )

    def test_diff_compares_two_functions_whatever_their_names(self):
        def early(x):
            if x:
                return [lambda: 1]
            return 2

        def late(x):
            if not x:
                return 2
            return [lambda: 1]

        self.assertEqual(opsplit.diff(early, early)["verdict"], "identical")
        found = opsplit.diff(early, late)["functions"]
        self.assertEqual([one["verdict"] for one in found], ["equivalent", "identical"])
        (changed, *_) = opsplit.diff(marked, opsplit.split(marked))["functions"]
        self.assertEqual(changed["verdict"], "different")
        self.assertIn("->", changed["excerpt"])

    def test_diff_tells_apart_live_constants_that_print_alike(self):
        one, other = (with_constants(lambda: "a", {"a": []}) for _ in range(2))
        self.assertEqual(opsplit.diff(one, one)["verdict"], "identical")
        self.assertEqual(opsplit.diff(one, other)["verdict"], "different")

    def test_verify(self):
        self.assertEqual(opsplit.verify(opsplit.split(marked)), [])
        faults = opsplit.verify(marked.__code__.replace(co_stacksize=1))
        self.assertEqual(
            [(one["function"], one["kind"]) for one in faults], [("marked", "stack-size")]
        )

    def test_what_has_no_bytecode(self):
        for subject in (len, 3, Model):
            with self.assertRaisesRegex(TypeError, "has no Python bytecode"):
                opsplit.verify(subject)


class Show(unittest.TestCase):
    def shown(self, subject, **options):
        with mock.patch("webbrowser.open") as browser, contextlib.redirect_stderr(io.StringIO()):
            opsplit.show(subject, **options)
        page = Path(url2pathname(urlparse(browser.call_args.args[0]).path))
        self.addCleanup(page.unlink)
        return view_of_page(page)

    def test_live_code_is_shown_as_it_is_with_its_source(self):
        for subject, function in [
            (marked, marked),
            (marked.__code__, marked),
            (passing_through(marked), marked),
            (functools.partial(marked, 1), marked),
            (Model().forward, Model.forward),
            (Model(), Model.forward),
        ]:
            view = self.shown(subject)
            self.assertEqual(marshal.loads(base64.b64decode(view["pyc"])[16:]), function.__code__)
            self.assertIn(inspect.getsource(function), view["source"])

    def test_options_become_the_views_breaks(self):
        view = self.shown(unmarked, line=CALL_LINE, with_="reenter", passes="unfuse,slices")
        self.assertEqual(view["lines"], [CALL_LINE])
        self.assertEqual((view["with"], view["passes"]), ("reenter", ["unfuse", "slices"]))
        self.assertEqual(
            [one["offset"] for one in self.shown(unmarked, at=CALL_OFFSET)["at"]], [CALL_OFFSET]
        )
        with self.assertRaisesRegex(opsplit.OpsplitError, "colour"):
            opsplit.show(marked, colour="red")

    def test_source_text_stays_text(self):
        source = "def f():\n    return '</script><!--<script> é \\1 $&'\n"
        self.assertEqual(self.shown("\ufeff" + source.replace("\n", "\r\n"))["source"], source)

    def test_no_link_ends_in_what_an_autolinker_drops(self):
        links = [_page.link({"source": f"x = {n}"}, "https://example.org/") for n in range(300)]
        self.assertEqual([link for link in links if not link[-1].isalnum()], [])

    def test_globals_are_named_and_not_copied(self):
        secrets = {"__builtins__": {}, "__name__": "app", "API_KEY": "hunter2"}
        pyc = base64.b64decode(self.shown(with_constants(lambda: "a", {"a": secrets}))["pyc"])
        self.assertIn(b"<globals of app>", pyc)
        self.assertNotIn(b"hunter2", pyc)
