"""Clients for a Ketting server."""
