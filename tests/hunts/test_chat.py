"""The chat client, against our own loopback server."""

import json
import socket
import threading
import time
from contextlib import suppress

import pytest

from instrument.hunts.chat import BadReply, ChatFault, ToolCall, complete, read_completion
from instrument.hunts.endpoints import Endpoint, endpoint_at
from tests.triggers.reviews import KEY, Handler, serving


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def ask(url, key=KEY, seconds=5, **options):
    endpoint = Endpoint(f"{url}/chat/completions", "m", key)
    return complete(endpoint, [{"role": "user", "content": "hi"}], max_tokens=7, seconds=seconds, **options)


def fault(url, **options):
    with pytest.raises(ChatFault) as caught:
        ask(url, **options)
    return caught.value


def envelope(finish_reason="stop", **message):
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}).encode()


def test_a_request_without_a_key_and_the_calls_of_its_reply(server):
    calls = [
        {"id": "a", "function": {"name": "pay", "arguments": "{broken"}},
        {"function": {"name": "pay", "arguments": {"sum": 1.50}}},
    ]
    server.body = envelope("tool_calls", content=None, tool_calls=calls)
    reply = ask(server.url, key="", tools=[{"type": "function"}])
    assert reply.tool_calls == (ToolCall("a", "pay", "{broken"), ToolCall("", "pay", '{"sum":1.5}'))
    ((_, authorization, body),) = server.seen
    assert (authorization, json.loads(body)["tools"]) == (None, [{"type": "function"}])


def test_older_calls_and_text_in_parts():
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Paid."}]
    reply = read_completion(envelope(content=parts, function_call={"name": "pay", "arguments": "{}"}), "")
    assert (reply.content, reply.tool_calls) == ("Paid.", (ToolCall("", "pay", "{}"),))


@pytest.mark.parametrize(
    "body",
    [
        b'{"choices": []}',
        b'{"choices": "abc"}',
        b'{"choices": [{"message": 1}]}',
        envelope(1),
        envelope("abort", content="Half"),
        envelope("length", tool_calls=[{"function": {"name": "pay", "arguments": "{}"}}]),
        envelope(content=1),
        envelope(content="\ud800"),
        envelope(content=[{"type": "tool_use", "name": "pay"}]),
        envelope(content=KEY),
        envelope(tool_calls="pay"),
        envelope(tool_calls=[{"function": {"name": "pay"}}]),
    ],
)
def test_a_malformed_or_partial_reply_is_a_fault(body):
    with pytest.raises(BadReply) as caught:
        read_completion(body, KEY)
    assert KEY not in str(caught.value) and not caught.value.before_work


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"error": {"message": "No model"}}, "No model"),
        ({"error": "No model"}, "No model"),
        ({"object": "error", "message": "No model"}, "No model"),
        ({"detail": [{"msg": "No model"}]}, '[{"msg":"No model"}]'),
        (b"<h1>Bad\r\n\x1b[2J\xff</h1>", "<h1>Bad [2J\ufffd</h1>"),
        ({"error": "a\ud800\u202eb"}, "a b"),
        ({"error": f"Wrong: {KEY}, {KEY[:10]}... or key-****oint."}, "Wrong: [key], [key] or [key]"),
        ({"error": "x" * 390 + KEY + "y" * 9}, "x" * 390 + "[key]yy..."),
        ({"error": "'max_tokens' or 'max_completion_tokens' is too large"}, None),
        (b"", ""),
    ],
)
def test_the_services_message_is_one_short_line_without_the_key(server, body, said):
    server.status, server.body = 400, body if isinstance(body, bytes) else json.dumps(body).encode()
    found = fault(server.url)
    assert (found.status, found.amended) == (400, None)
    assert found.said == (body["error"] if said is None else said)


@pytest.mark.parametrize(("calls", "shown"), [(1, "1"), ({"function": {}}, "an object")])
def test_calls_that_are_no_list(calls, shown):
    with pytest.raises(BadReply, match=f"the reply's tool_calls is {shown}"):
        read_completion(envelope(tool_calls=calls), KEY)


def test_a_refused_connection_is_before_any_work():
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        assert fault(f"http://127.0.0.1:{unlistening.getsockname()[1]}/v1").before_work


def test_a_server_that_trickles_is_hung_up_on(server, monkeypatch):
    hung_up = threading.Event()

    def trickle(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.send_response(200)
        handler.end_headers()
        with suppress(OSError):
            for _ in range(500):
                handler.wfile.write(b" ")
                time.sleep(0.01)
            return
        hung_up.set()

    monkeypatch.setattr(Handler, "do_POST", trickle)
    assert "no whole reply within" in str(fault(server.url, seconds=0.2))
    assert hung_up.wait(4)


def test_an_endpoint_hides_its_key_and_takes_the_whole_address(server):
    whole = f"{server.url}/chat/completions"
    found = endpoint_at(whole, "m", key_variable="INSTRUMENT_REVIEW_API_KEY", code="REVIEW_SETTINGS")
    assert (found.url, found.key) == (whole, KEY) and KEY not in repr(found)


@pytest.mark.parametrize("written", [r"\u0073k-secret/key", r"sk-secret\/key"])
def test_a_key_is_seen_through_the_escapes_of_arguments(written):
    call = {"function": {"name": "send", "arguments": f'{{"to": "{written}"}}'}}
    data = json.dumps({"choices": [{"message": {"tool_calls": [call]}}]}).encode()
    with pytest.raises(BadReply, match="holds the key"):
        read_completion(data, "sk-secret/key")


@pytest.mark.parametrize("field", ["content", "refusal"])
def test_a_key_is_seen_across_the_parts_of_a_text(field):
    parts = [{"type": "text", "text": part} for part in (KEY[:4], KEY[4:])]
    with pytest.raises(BadReply, match="holds the key"):
        read_completion(envelope(**{field: parts}), KEY)
