"""The sockets between Python and a sandbox's processes."""

import select
import socket
import struct
from collections.abc import Sequence

__all__ = ["Line"]

_HEADER = struct.Struct("=cqQ")


class Line(socket.socket):
    """Carries messages. Each is a letter, a number and a text, or has open files for its text."""

    @classmethod
    def of(cls, descriptor: int) -> "Line":
        """Take over an open socket."""
        line = cls(fileno=descriptor)
        line.setblocking(True)
        return line

    @classmethod
    def pair(cls) -> tuple["Line", "Line"]:
        """Return the two ends of a new line."""
        near, far = socket.socketpair()
        return cls.of(near.detach()), cls.of(far.detach())

    def __del__(self) -> None:
        self.close()

    def say(self, kind: bytes, number: int = 0, content: bytes = b"") -> None:
        """Send a message."""
        self.sendall(_HEADER.pack(kind, number, len(content)) + content)

    def hear(self) -> tuple[bytes, int, str]:
        """Wait for a message."""
        kind, number, size = _HEADER.unpack(self._read(_HEADER.size))
        return kind, number, self._read(size).decode(errors="surrogatepass")

    def order(self, kind: bytes, number: int = 0, files: Sequence[int] = ()) -> "Line":
        """Send a message with one end of a new line, and any other files. Return its other end."""
        near, far = Line.pair()
        with far:
            socket.send_fds(self, [_HEADER.pack(kind, number, 0)], [far.fileno(), *files])
        return near

    def orders(self) -> tuple[bytes, int, list[int]]:
        """Wait for a message that has no text, and may have files."""
        start, files, _, _ = socket.recv_fds(self, _HEADER.size, 3)
        kind, number, _ = _HEADER.unpack(start + self._read(_HEADER.size - len(start)))
        return kind, number, files

    def ready(self, seconds: float) -> bool:
        """Tell whether a message, or the end of the line, comes within this time."""
        poll = select.poll()
        poll.register(self, select.POLLIN)
        return bool(poll.poll(1000 * max(0, seconds)))

    def _read(self, size: int) -> bytes:
        content = b""
        while len(content) < size:
            if not (more := self.recv(size - len(content), socket.MSG_WAITALL)):
                raise ConnectionError("The other end has gone.")
            content += more
        return content
