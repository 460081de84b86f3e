"""`instrument serve --https --allow-host` behind nginx on loopback, with the settings of the docs."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.support import ROOT, missing
from tests.web.clients import PASSWORD, PROBLEMS, need, server

NAME = "bench.test"
SETTINGS = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


@contextmanager
def proxy(folder, upstream):
    nginx, openssl = (shutil.which(name) or missing(name) for name in ("nginx", "openssl"))
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"]
    names = ["-subj", f"/CN={NAME}", "-addext", f"subjectAltName=DNS:{NAME},IP:127.0.0.1"]
    command = [openssl, "req", "-x509", *key, *names, "-out", "cert.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shown = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/workbench.md").read_text("utf-8"), re.S)[1]
    location = shown.replace("127.0.0.1:8000", upstream)
    (folder / "nginx.conf").write_text(SETTINGS.format(port=port, location=location))
    with subprocess.Popen([nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            while not _listens(port):
                assert process.poll() is None
                time.sleep(0.02)
            yield port
        finally:
            process.kill()


def _listens(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def test_a_team_works_through_the_proxy(tmp_path):
    need()
    import httpx

    with (
        server(tmp_path / "data", "--https", "--allow-host", NAME) as (_, link),
        proxy(tmp_path, urlsplit(link).netloc) as port,
        httpx.Client(
            base_url=f"https://127.0.0.1:{port}",
            headers={"Host": f"{NAME}:{port}"},
            verify=ssl.create_default_context(cafile=tmp_path / "cert.pem"),
            trust_env=False,
            timeout=60,
        ) as http,
    ):

        def post(page, action, files=None, **fields):
            secret = re.search(r'name="csrf" value="(.+?)"', http.get(page).text)[1]
            return http.post(action, data={"csrf": secret, **fields}, files=files)

        token = link.partition("token=")[2]
        admin = {"token": token, "organization": "lab", "name": "ada", "password": PASSWORD}
        entered = post(f"/setup?token={token}", "/setup", **admin)
        assert entered.headers["location"] == "/"
        assert {"secure", "httponly"} <= set(entered.headers["set-cookie"].split("; "))

        # nginx would refuse more than a megabyte, but for the settings.
        data = {"data": ("d.jsonl", PROBLEMS.read_bytes() + b"\n" * 1_100_000)}
        record = post("/new/audit", "/audits", data).headers["location"]
        assert "17*24 gives 408" in http.get(record).text
        assert http.get("/admin/").headers["location"] == f"https://{NAME}:{port}/admin"

        issued = post("/admin", "/admin/members/1/token").headers["location"]
        bearer = "Bearer " + re.search(r'id="token">(.+?)<', http.get(issued).text)[1]
        listed = http.get("/api/v1/records", headers={"Authorization": bearer}).json()
        assert listed["records"] == [record.rpartition("/")[2]]

        assert http.get("/", headers={"Host": "other.test"}).status_code == 400
        assert http.get(link.partition("setup")[0]).headers["location"] == "/sign-in"
