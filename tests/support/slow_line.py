"""A way to a server on which everything takes a steady while."""

import asyncio
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def slow_line(server, round_trip_ms):
    """Gives the address to connect to."""
    loop, sinks = asyncio.get_running_loop(), []

    async def carry(source, sink):
        sinks.append(sink)
        pending = asyncio.Queue()

        async def deliver():
            while True:
                due, data = await pending.get()
                await asyncio.sleep(due - loop.time())
                if not sink.is_closing():
                    sink.write(data)

        delivering = asyncio.create_task(deliver())
        with suppress(OSError, asyncio.CancelledError):
            while data := await source.read(65536):
                pending.put_nowait((loop.time() + round_trip_ms / 2000, data))
        delivering.cancel()

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    try:
        yield f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}/ws"
    finally:
        listener.close()
        for sink in sinks:
            sink.close()
