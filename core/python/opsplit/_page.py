"""Puts a view into the page: as a file, a link, a browser tab or a notebook's output.

A view is the JSON object that the page keeps in its links, as docs/formats.md describes it.
"""

import base64
import contextlib
import html
import json
import os
import sys
import tempfile
import time
import webbrowser
import zlib
from pathlib import Path
from typing import Any

from ._library import OpsplitError

View = dict[str, Any]

# The page's build leaves this element empty, and web/src/share/saved-page.ts reads it.
VIEW_ELEMENT = '<script type="application/json" id="saved-view">{}</script>'
SAVED_FORMAT = 1
MOST_LINKED_BYTES = 8 << 20
NOTEBOOK_HEIGHT = 720
SECONDS_KEPT = 7 * 24 * 3600


def page_of(view: View) -> str:
    viewer = Path(__file__).with_name("viewer.html").read_text(encoding="utf-8")
    # Without a "<", no text can end the element or open a comment in it.
    data = json.dumps({"opsplit": SAVED_FORMAT, "view": view}).replace("<", "\\u003c")
    return viewer.replace(VIEW_ELEMENT.format(""), VIEW_ELEMENT.format(data), 1)


def save(view: View, path: str | os.PathLike[str]) -> None:
    Path(path).write_bytes(page_of(view).encode())


def pack(state: bytes) -> str:
    deflater = zlib.compressobj(level=9, wbits=-zlib.MAX_WBITS)
    deflated = deflater.compress(state) + deflater.flush()
    return base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def link(view: View, address: str) -> str:
    state = json.dumps(view, separators=(",", ":")).encode()
    if len(state) > MOST_LINKED_BYTES:
        raise OpsplitError("this view is past the limit of 8 MB for a link: save it", "limit")
    # An autolinker leaves out a last "_" or "-". Blanks after the JSON change how it ends.
    while not (packed := pack(state))[-1].isalnum():
        state += b" "
    return f"{address.partition('#')[0]}#v1.{packed}"


def in_notebook() -> bool:
    """A terminal's IPython has no kernel, and cannot draw HTML."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show_inline(view: View) -> None:
    """The output holds the whole page, so it needs no file or port on the kernel's machine."""
    frame = (
        '<iframe title="opsplit" allow="clipboard-write *" '
        'sandbox="allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox" '
        f'style="width: 100%; height: {NOTEBOOK_HEIGHT}px; border: 1px solid #8884; '
        f'box-sizing: border-box; resize: vertical" srcdoc="{html.escape(page_of(view))}"></iframe>'
    )
    fallback = "The opsplit page shows here in a notebook that is trusted."
    sys.modules["IPython.display"].display({"text/html": frame, "text/plain": fallback}, raw=True)


def folder_for_pages() -> Path | None:
    """A browser that is a snap, as Ubuntu's are, reads neither /tmp nor a hidden folder."""
    if sys.platform != "linux" or not os.access(Path.home(), os.W_OK):
        return None
    folder = Path.home() / "opsplit-pages"
    folder.mkdir(mode=0o700, exist_ok=True)
    for page in folder.glob("opsplit-????????.html"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - page.stat().st_mtime > SECONDS_KEPT:
                page.unlink()
    return folder


def show_in_browser(view: View) -> None:
    """The file stays, as the browser may read it after Python has ended."""
    with tempfile.NamedTemporaryFile(
        prefix="opsplit-", suffix=".html", dir=folder_for_pages(), delete=False
    ) as file:
        file.write(page_of(view).encode())
    address = Path(file.name).as_uri()
    outcome = "opened" if webbrowser.open(address) else "no browser was found to open"
    print(f"opsplit: {outcome} {address}", file=sys.stderr)


def display(view: View) -> None:
    if in_notebook():
        show_inline(view)
    else:
        show_in_browser(view)
