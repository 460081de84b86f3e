"""One HTTP request, with no redirect and no retry, bounded in time and size."""

import threading
import time
from concurrent.futures import Future
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from instrument.core import limits
from instrument.hunts.endpoints import Endpoint


def post(endpoint: Endpoint, body: bytes, seconds: float) -> tuple[int, bytes]:
    """The status and the body. Reading stops soon after the limit on size, which the caller checks."""
    reply: Future[tuple[int, bytes]] = Future()

    def work() -> None:
        try:
            reply.set_result(_exchange(endpoint, body, seconds))
        except Exception as error:
            reply.set_exception(error)

    # A socket's timeout starts again with each byte, and does not cover looking up the name.
    threading.Thread(target=work, daemon=True).start()
    return reply.result(seconds)


def _exchange(endpoint: Endpoint, body: bytes, seconds: float) -> tuple[int, bytes]:
    deadline = time.monotonic() + seconds
    # Unlike the default opener, this has no handler for redirects.
    opener = OpenerDirector()
    for handler in (ProxyHandler({} if endpoint.loopback else None), HTTPHandler(), HTTPSHandler()):
        opener.add_handler(handler)
    headers = {"Content-Type": "application/json"}
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    data = bytearray()
    with opener.open(Request(endpoint.url, body, headers), timeout=seconds) as response:
        while len(data) <= limits.MODEL_REPLY_BYTES and (piece := response.read1(65_536)):
            # Hang up on a server that trickles, so that a long hunt does not gather connections.
            if time.monotonic() > deadline:
                raise TimeoutError
            data += piece
        return response.status, bytes(data)
