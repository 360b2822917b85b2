"""nginx in front of a server, with a path prefix."""

import subprocess
from contextlib import contextmanager

from tests.support.needs import program
from tests.support.servers import free_port, wait_until
from tests.support.services import accepts

NGINX = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port};
        location /games/ketting/ {{
            proxy_pass {upstream}/;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            proxy_set_header Host $http_host;
        }}
    }}
}}
"""


@contextmanager
def proxied(server, folder, host):
    """The page's address behind it."""
    port, config = free_port(), folder / "nginx.conf"
    config.write_text(NGINX.format(port=port, upstream=server.url))
    with subprocess.Popen([program("nginx"), "-p", folder, "-c", config, "-e", "stderr"]) as nginx:
        try:
            wait_until(lambda: accepts(port))
            yield f"http://{host}:{port}/games/ketting/"
        finally:
            nginx.terminate()
