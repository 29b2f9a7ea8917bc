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
        usage="%(prog)s [-o PAGE] [--python 3.X] FILE...\n"
        "       %(prog)s [-o PAGE] --capture SCRIPT [ARGS...]",
        description="Shows Python bytecode in the browser.",
    )
    parser.add_argument(
        "files", metavar="FILE", nargs="*", type=Path, help="a .py, a .pyc, or logs or their folder"
    )
    parser.add_argument(
        "--python", metavar="3.X", help="the version of a log, or of code with no sound header"
    )
    parser.add_argument("-o", metavar="PAGE", dest="page", help="write this HTML file instead")
    parser.add_argument(
        "--capture",
        nargs=argparse.REMAINDER,
        help="run the script that follows, with its arguments, and show what TorchDynamo did",
    )
    parser.add_argument("--version", action="version", version=f"opsplit {version()}")
    arguments = parser.parse_args()
    if bool(arguments.files) == bool(arguments.capture):
        parser.error("give either a file, or --capture and a script")
    return arguments


def view_of_file(path: Path, python: str | None) -> _page.View:
    data = path.read_bytes()
    suffix = path.suffix.lower()
    # Marshalled code opens with small numbers, so with a run of zeros that no text has.
    if suffix == ".pyc" or bytes(3) in data[:32]:
        return view_of_pyc(data, python)
    if suffix in (".py", ".pyw", ".pyi"):
        return view_of_source(importlib.util.decode_source(data), {})
    # A script may have no extension, and a log never compiles.
    with contextlib.suppress(SyntaxError, ValueError):
        return view_of_source(importlib.util.decode_source(data), {})
    return view_of_log(data, python)


def view_of_files(paths: list[Path], python: str | None) -> _page.View:
    """Several are logs. The core takes each after a line of a form feed and its name."""
    if len(paths) == 1 and not paths[0].is_dir():
        return view_of_file(paths[0], python)
    files = [file for path in paths for file in files_in(path)]
    logs = [b"\f%b\n%b" % (bytes(file), file.read_bytes()) for file in files]
    return view_of_log(b"\n".join(logs), python)


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.glob("[!.]*") if file.is_file())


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
    names = ", ".join(map(str, arguments.files))
    status = None
    try:
        if arguments.capture:
            captured, status = run_script(arguments.capture)
            view = captured._view()
        else:
            view = view_of_files(arguments.files, arguments.python)
            view["file"] = arguments.files[0].name
        if page:
            _page.save(view, page)
        else:
            _page.display(view)
    except (SyntaxError, UnicodeError) as error:
        print(f"opsplit: {names} is not valid Python: {error}", file=sys.stderr)
        return BAD_USAGE
    except (OSError, ImportError, OpsplitError) as error:
        about = f"{names}: " if names and type(error) is OpsplitError else ""
        print(f"opsplit: {about}{error}", file=sys.stderr)
        return status or BAD_USAGE
    return status


if __name__ == "__main__":
    sys.exit(main())
