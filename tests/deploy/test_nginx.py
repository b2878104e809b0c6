"""deploy/nginx, as it is but for its addresses, in front of a real server."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from fracas.net.settings import Limits
from fracas.net.websocket.connection import SILENT_HEARTBEATS
from tests.rig.manual import ROOT
from tests.rig.server import fracas
from tests.rig.services import find, free_port

NGINX = ROOT / "deploy/nginx"
CERTIFY = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=fracas"
    " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


@contextmanager
def nginx_before(folder, *node_ports):
    shutil.copytree(NGINX, folder)
    (tls := folder / "tls").mkdir()
    subprocess.run([find("openssl"), *CERTIFY.split()], cwd=tls, check=True, capture_output=True)
    port = free_port()
    nodes, conf, log = folder / "nodes.conf", folder / "nginx.conf", folder / "log"
    nodes.write_text("".join(nodes.read_text().replace("8765", str(one)) for one in node_ports))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    own_files = "access_log off;" + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    text = conf.read_text().replace("listen 443", f"listen 127.0.0.1:{port}")
    conf.write_text(text.replace("http {", "http {" + own_files))

    log.touch()
    main = f"daemon off; pid nginx.pid; error_log {log} notice;"
    command = [find("nginx"), "-p", folder, "-c", conf, "-e", log, "-g", main]
    with subprocess.Popen(command) as process:
        try:
            while "start worker process" not in log.read_text():
                assert process.poll() is None, log.read_text()
                time.sleep(0.02)
            yield SimpleNamespace(
                url=f"wss://127.0.0.1:{port}/ws",
                site=f"https://127.0.0.1:{port}",
                certificate=tls / "fullchain.pem",
                trust=ssl.create_default_context(cafile=tls / "fullchain.pem"),
            )
        finally:
            process.terminate()


def test_a_fight_is_played_over_wss_and_metrics_stay_private(server, tmp_path):
    with nginx_before(tmp_path / "nginx", server.port) as front:
        bot = "bot", "arena", "--versus", "bots", "--fights", 1, "--url", front.url
        played = fracas(*bot, env=os.environ | {"SSL_CERT_FILE": str(front.certificate)})
        assert played.returncode == 0, played.stderr
        assert [line["reason"] for line in server.logged("fight ended")] == ["won"]
        (complaint,) = fracas(*bot).stderr.splitlines()
        assert "certificate" in complaint

        with urllib.request.urlopen(f"{front.site}/readyz", context=front.trust) as page:
            assert page.read() == b"ready\n"
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(f"{front.site}/metrics", context=front.trust)


async def test_limits_count_the_real_address_and_close_codes_get_through(serve, dial, tmp_path):
    server = serve(
        trusted_proxies="127.0.0.1", exempt_loopback=False, max_connections_per_address=1
    )
    with socket.socket() as dead_node:
        dead_node.bind(("127.0.0.1", 0))
        with nginx_before(tmp_path / "nginx", dead_node.getsockname()[1], server.port) as front:

            def dial_from(address, **headers):
                options = {"local_addr": (address, 0), "additional_headers": headers}
                return dial(front, options=options | {"ssl": front.trust})

            admitted = [await dial_from("127.0.0.2"), await dial_from("127.0.0.3")]
            for headers in ({}, {"X-Forwarded-For": "127.0.0.4"}):
                with pytest.raises((ConnectionError, ConnectionClosed), match="1013"):
                    await dial_from("127.0.0.2", **headers)
            server.process.terminate()
            assert [await client.closed() for client in admitted] == [1012, 1012]


def test_nginx_outwaits_the_servers_patience_with_a_silent_link():
    websockets = re.search(r"location = /ws \{(.*?)\}", (NGINX / "proxy.conf").read_text(), re.S)
    timeouts = re.findall(r"proxy_(?:read|send)_timeout (\d+)s", websockets[1])
    assert len(timeouts) == 2
    assert min(map(int, timeouts)) > Limits().heartbeat_seconds * SILENT_HEARTBEATS
