"""The image's health check: exits with 0 while the server next to it can store moves."""

import os
import sys
from http.client import HTTPConnection, HTTPException, HTTPSConnection


def connect() -> HTTPConnection:
    port = int(os.environ.get("KETTING_PORT") or 8765)
    if not os.environ.get("KETTING_TLS_CERT"):
        return HTTPConnection("127.0.0.1", port, timeout=4)
    import ssl

    # The certificate is for the public name, and nothing secret is sent.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return HTTPSConnection("127.0.0.1", port, timeout=4, context=context)


try:
    connection = connect()
    connection.request("GET", "/healthz")
    response = connection.getresponse()
    if response.status != 200:
        sys.exit(response.read().decode(errors="replace").strip())
except (OSError, HTTPException) as error:
    sys.exit(f"the server does not answer: {error}")
