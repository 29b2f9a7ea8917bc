"""The program's standard streams: real text streams, over bytes that go to and from the page."""

import codecs
import io
import sys
from collections.abc import Callable
from typing import Any


class Screen(io.RawIOBase):
    def __init__(self, show: Callable[[str], None]) -> None:
        self.show = show
        self.decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        written = bytes(memoryview(data))
        self.show(self.decoder.decode(written))
        return len(written)


class Keyboard(io.RawIOBase):
    """Gives the lines typed so far. For one more, the page ends this run and starts another."""

    def __init__(self, lines: list[str | None], echo: Callable[[str], None], host: Any) -> None:
        self.lines = lines
        self.echo = echo
        self.host = host
        self.unread = b""

    def readable(self) -> bool:
        return True

    def next_line(self) -> str:
        if not self.lines:
            self.host.waitForInput()
        if self.lines[0] is None:  # the end of the input
            return ""
        line = f"{self.lines.pop(0)}\n"
        self.echo(line)
        return line

    def readinto(self, buffer: Any) -> int:
        self.unread = self.unread or self.next_line().encode(errors="replace")
        count = min(len(buffer), len(self.unread))
        buffer[:count], self.unread = self.unread[:count], self.unread[count:]
        return count


def connect(lines: list[str | None], show: Callable[[str], None], host: Any) -> None:
    def writer(errors: str) -> io.TextIOWrapper:
        screen: Any = Screen(show)
        return io.TextIOWrapper(screen, "utf-8", errors, write_through=True)

    streams = {
        "stdin": io.TextIOWrapper(io.BufferedReader(Keyboard(lines, show, host)), "utf-8"),
        "stdout": writer("strict"),
        "stderr": writer("backslashreplace"),
    }
    for name, stream in streams.items():
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
