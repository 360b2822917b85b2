"""Cables between a node and a service, which a test can cut or make lose things."""

import socket
import threading
from contextlib import suppress

import msgpack


class Relay:
    """Passes TCP on to a port on loopback."""

    def __init__(self, target):
        self._target = target
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._whole = threading.Event()
        self._whole.set()
        self.port = self._listener.getsockname()[1]
        _in_background(self._accept)

    def cut(self):
        """Pass nothing on, and tell neither side."""
        self._whole.clear()

    def mend(self):
        self._whole.set()

    def close(self):
        self.mend()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def upstream(self, stream):
        """The pieces to pass on to the service."""
        return iter(stream.read1, b"")

    def downstream(self, stream):
        return iter(stream.read1, b"")

    def _accept(self):
        while True:
            try:
                near, _ = self._listener.accept()
            except OSError:
                return
            _in_background(self._serve, near)

    def _serve(self, near):
        with suppress(OSError), near, socket.create_connection(("127.0.0.1", self._target)) as far:
            back = _in_background(self._pump, far, near, self.downstream)
            self._pump(near, far, self.upstream)
            back.join()

    def _pump(self, source, sink, pieces):
        with suppress(OSError), source.makefile("rb") as stream:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for piece in pieces(stream):
                self._whole.wait()
                sink.sendall(piece)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


class NatsRelay(Relay):
    """Sees the messages that come for one node, and loses the bundles that `loses` picks."""

    def __init__(self, target):
        super().__init__(target)
        self.url = f"nats://127.0.0.1:{self.port}"
        self.messages = []
        self.lost = []
        self.loses = lambda message: False
        self.say_next = b""

    def downstream(self, stream):
        for line in stream:
            extra, self.say_next = self.say_next, b""
            yield extra
            if not line.startswith(b"MSG "):
                yield line
                continue
            payload = stream.read(int(line.split()[-1]) + 2)
            if not payload.endswith(b"\r\n"):
                return
            messages = msgpack.unpackb(payload[:-2])[-1]
            if any(map(self.loses, messages)):
                self.lost += messages
            else:
                self.messages += messages
                yield line + payload


class PostgresRelay(Relay):
    """Can hang up in place of passing on that a commit has succeeded."""

    def __init__(self, target):
        super().__init__(target)
        self.hides_commit_of = None  # a command's tag, such as b"INSERT"
        self.hidden = 0

    def downstream(self, stream):
        doomed = False
        for piece in super().downstream(stream):
            doomed = doomed or bool(self.hides_commit_of and self.hides_commit_of in piece)
            if doomed and b"COMMIT\0" in piece:
                self.hides_commit_of = None
                self.hidden += 1
                return
            yield piece


def _in_background(work, *args):
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread
