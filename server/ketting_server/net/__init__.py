"""Sockets: who gets in, HTTP, and websocket frames."""
