"""A relay to a port on loopback, on which everything takes a steady while."""

import asyncio
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field


@dataclass
class Line:
    round_trip_ms: float
    port: int = 0
    connections: int = 0
    requests: int = 0
    bytes_down: int = 0
    # The longest chain so far, if all that is sent had to wait for all that had come by then.
    round_trips: int = 0
    sinks: list = field(default_factory=list)

    def cut(self):
        """Close the connections that are open."""
        while self.sinks:
            self.sinks.pop().close()


class _Tally:
    """Counts for one connection. Each piece carries the number of the round trip that it is in."""

    def __init__(self, line):
        self._line = line
        self._connecting = self._answering = line.round_trips + 1

    def asked(self, data):
        self._line.requests += data.startswith((b"GET ", b"HEAD "))
        return max(self._connecting, self._line.round_trips) + 1

    def heard(self, trip):
        self._answering = trip

    def answered(self, data):
        self._line.bytes_down += len(data)
        return self._answering

    def delivered(self, trip):
        self._line.round_trips = max(self._line.round_trips, trip)


@asynccontextmanager
async def delayed(port, round_trip_ms):
    """Gives the `Line`, which counts what passes. Connecting takes a round trip, as in TCP."""
    loop, line = asyncio.get_running_loop(), Line(round_trip_ms)

    async def carry(source, sink, on_sent, on_arrived, connected=0.0):
        line.sinks.append(sink)
        pending = asyncio.Queue()

        async def deliver():
            while True:
                due, data, trip = await pending.get()
                await asyncio.sleep(due - loop.time())
                if not data:
                    return sink.close()
                if not sink.is_closing():
                    on_arrived(trip)
                    sink.write(data)

        def send(data, trip=0):
            due = max(loop.time(), connected) + line.round_trip_ms / 2000
            pending.put_nowait((due, data, trip))

        with suppress(asyncio.CancelledError):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(deliver())
                with suppress(OSError):
                    while data := await source.read(65536):
                        send(data, on_sent(data))
                send(b"")

    async def relay(reader, writer):
        line.connections += 1
        tally = _Tally(line)
        connected = loop.time() + line.round_trip_ms / 1000
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                carry(reader, far_writer, tally.asked, tally.heard, connected),
                carry(far_reader, writer, tally.answered, tally.delivered),
            )

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    line.port = listener.sockets[0].getsockname()[1]
    try:
        yield line
    finally:
        listener.close()
        line.cut()


@asynccontextmanager
async def slow_line(server, round_trip_ms):
    """Gives the address of a server's websocket over such a line."""
    async with delayed(server.port, round_trip_ms) as line:
        yield f"ws://127.0.0.1:{line.port}/ws"
