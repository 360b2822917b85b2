"""Sockets that do nothing by themselves: no pongs, no reading ahead, no checks on what is sent."""

import asyncio
import socket
import struct

import msgpack

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10

_PATIENCE = 30


def frame(payload, opcode=BINARY, fin=True, masked=True, length=None):
    """A client's frame, with a mask of zeros. `length` may lie."""
    size, mask = len(payload) if length is None else length, 0x80 * masked
    if size < 126:
        sizing = bytes([mask | size])
    elif size < 2**16:
        sizing = struct.pack("!BH", mask | 126, size)
    else:
        sizing = struct.pack("!BQ", mask | 127, size)
    return bytes([0x80 * fin | opcode]) + sizing + bytes(4 * masked) + payload


def request(type_, **fields):
    return frame(msgpack.packb({"type": type_, **fields}))


def upgrade(**headers):
    """The request that opens a websocket. Write a header's hyphens as underscores."""
    usual = {
        "Host": "localhost",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec_WebSocket_Key": "a2V0dGluZyBzaXh0ZWVuIQ==",
        "Sec_WebSocket_Version": "13",
    }
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in (usual | headers).items()]
    return "\r\n".join(["GET /ws HTTP/1.1", *lines, "", ""]).encode()


class Raw:
    def __init__(self, reader, writer):
        self._reader, self._writer = reader, writer

    @classmethod
    async def open(cls, server, port=None, **options):
        return cls(*await asyncio.open_connection("127.0.0.1", port or server.port, **options))

    def write(self, data):
        self._writer.write(data)

    def finish(self):
        """Send nothing more, but go on listening."""
        self._writer.write_eof()

    def stop_reading(self):
        self._writer.transport.pause_reading()

    async def status(self, data):
        """Send an HTTP request, and return the status of its response."""
        self.write(data)
        head = await asyncio.wait_for(self._reader.readuntil(b"\r\n\r\n"), _PATIENCE)
        return int(head.split()[1])

    async def rest(self):
        """Everything until the server hangs up."""
        try:
            return await asyncio.wait_for(self._reader.read(), _PATIENCE)
        except ConnectionError:
            return b""

    async def frame(self):
        async with asyncio.timeout(_PATIENCE):
            first, size = await self._reader.readexactly(2)
            if size >= 126:
                size = int.from_bytes(await self._reader.readexactly(2 if size == 126 else 8))
            return first & 15, await self._reader.readexactly(size)

    async def next(self, type_):
        while True:
            opcode, payload = await self.frame()
            if opcode == BINARY and (message := msgpack.unpackb(payload))["type"] == type_:
                return message

    async def close_code(self):
        while (found := await self.frame())[0] != CLOSE:
            pass
        return int.from_bytes(found[1][:2])

    def cut(self):
        """End with a reset, as a crashed machine's router would."""
        if not self._writer.is_closing():
            linger = socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            self._writer.get_extra_info("socket").setsockopt(*linger)
        self._writer.transport.abort()
