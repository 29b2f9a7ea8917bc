"""`python -m opsplit`: shows a file, or what TorchDynamo does while a script runs."""

import argparse
import contextlib
import importlib.util
import runpy
import sys
import traceback
from pathlib import Path

from . import _page
from ._capture import Capture, capture
from ._library import OpsplitError, version
from ._views import view_of_log, view_of_pyc, view_of_source

BAD_USAGE = 2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m opsplit",
        usage="%(prog)s [-o PAGE] FILE\n       %(prog)s [-o PAGE] --capture SCRIPT [ARGS...]",
        description="Shows Python bytecode in the browser.",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a .py, a .pyc or a log")
    parser.add_argument("-o", metavar="PAGE", dest="page", help="write this HTML file instead")
    parser.add_argument(
        "--capture",
        nargs=argparse.REMAINDER,
        help="run the script that follows, with its arguments, and show what TorchDynamo did",
    )
    parser.add_argument("--version", action="version", version=f"opsplit {version()}")
    arguments = parser.parse_args()
    if bool(arguments.file) == bool(arguments.capture):
        parser.error("give either a file, or --capture and a script")
    return arguments


def view_of_file(path: Path) -> _page.View:
    data = path.read_bytes()
    suffix = path.suffix.lower()
    if suffix == ".pyc":
        return view_of_pyc(data)
    if suffix in (".py", ".pyw", ".pyi"):
        return view_of_source(importlib.util.decode_source(data), {})
    # A script may have no extension, and a log never compiles.
    with contextlib.suppress(SyntaxError, ValueError):
        return view_of_source(importlib.util.decode_source(data), {})
    return view_of_log(data.decode(errors="replace"))


def run_script(words: list[str]) -> tuple[Capture, str | int | None]:
    """Runs it as `python SCRIPT ARGS` would. Gives its exit status too, however it ended."""
    sys.argv = words
    sys.path[0] = str(Path(words[0]).resolve(strict=True).parent)
    with capture() as captured:
        try:
            runpy.run_path(words[0], run_name="__main__")
        except SystemExit as ending:
            return captured, ending.code
        except (Exception, KeyboardInterrupt):
            traceback.print_exc()
            return captured, 1
    return captured, None


def main() -> str | int | None:
    arguments = parse_arguments()
    # The script may change the working directory.
    page = arguments.page and Path(arguments.page).absolute()
    status = None
    try:
        if arguments.capture:
            captured, status = run_script(arguments.capture)
            view = captured._view()
        else:
            view = {**view_of_file(arguments.file), "file": arguments.file.name}
        if page:
            _page.save(view, page)
        else:
            _page.display(view)
    except (SyntaxError, UnicodeError) as error:
        print(f"opsplit: {arguments.file} is not valid Python: {error}", file=sys.stderr)
        return BAD_USAGE
    except (OSError, ImportError, OpsplitError) as error:
        about = f"{arguments.file}: " if arguments.file and type(error) is OpsplitError else ""
        print(f"opsplit: {about}{error}", file=sys.stderr)
        return status or BAD_USAGE
    return status


if __name__ == "__main__":
    sys.exit(main())
