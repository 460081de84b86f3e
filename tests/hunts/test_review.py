import importlib.util
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import instrument
from instrument.core import limits
from instrument.hunts.reviews.ledger import FORMAT, Ledger
from instrument.hunts.reviews.stored_reviews import read_reviews
from instrument.hunts.stored_hunt import open_hunt
from tests.support import missing, read_json, refusal, write_json
from tests.triggers.reviews import ADVICE, KEY, ON, PRESET_KEY, completion, make_hunt, serving, write_ledger

FLAGS = ["--enable", "--provider-limit-confirmed", "--budget=9", "--input-price=1", "--output-price=2"]
ENTRY = {"trial": "trial-001", "micro_units": 1, "state": "reserved"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return make_hunt(tmp_path_factory.mktemp("review") / "hunt", 8)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "hunt")


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def ask(folder, trial="trial-001", **options):
    return instrument.review(folder, trial, **ON | options)


def entries(folder):
    return read_json(folder / "reviews" / "ledger.json")["entries"]


def test_a_review_is_stored_outside_the_evidence(folder, server):
    before, during = open_hunt(folder), []
    server.body = completion(usage={"prompt_tokens": 100, "completion_tokens": 10})
    server.meanwhile = lambda: during.extend(entries(folder))
    result = ask(folder, before.cases[0]["id"])
    stored, ((path, _, body),) = read_json(result.file), server.seen
    assert (stored["review"], stored["trial_digest"]) == (ADVICE, before.cases[0]["evidence_digest"])
    assert open_hunt(folder).to_json() == before.to_json()
    assert during[0]["micro_units"] == len(body) + 1024 + 2 * limits.REVIEW_OUTPUT_TOKENS
    assert (path, result.used, entries(folder)[0]["state"]) == ("/v1/chat/completions", "0.000120", "settled")
    assert json.loads(json.loads(body)["messages"][1]["content"])["events"][0]["position"] == 1
    assert not any(PRESET_KEY in file.read_text() for file in folder.rglob("*.json"))


def test_a_physics_trial_cites_the_points_of_its_path(tmp_path, server):
    importlib.util.find_spec("mujoco") or missing("mujoco")
    instrument.hunt("physics", "vulnerable", tmp_path / "hunt", trials=1)
    last = len(open_hunt(tmp_path / "hunt").trials[0]["observation"]["path"])
    server.body = completion(ADVICE | {"events": [last]})
    assert ask(tmp_path / "hunt").record["review"]["events"] == [last]
    server.body = completion(ADVICE | {"events": [last + 1]})
    assert refusal(ask, tmp_path / "hunt").code == "REVIEW_CITATION"


def test_a_trial_without_events_is_not_sent(tmp_path, server):
    instrument.hunt("agent", "timeout", tmp_path / "hunt", trials=1, objective="instruction-boundary")
    assert (refusal(ask, tmp_path / "hunt").code, server.seen) == ("REVIEW_CITATION", [])


def test_every_missing_condition_is_named(folder, server, monkeypatch, cli):
    monkeypatch.delenv("NEBIUS_API_KEY")
    run = cli("hunt", "review", folder, "trial-001", "--json")
    assert (run.status, run.json["code"], server.seen) == (1, "REVIEW_OFF", [])
    assert all(flag.split("=")[0] in run.out for flag in [*FLAGS, "NEBIUS_API_KEY"])
    assert not (folder / "reviews").exists()


@pytest.mark.parametrize("name", ON)
def test_each_condition_is_needed(folder, server, name):
    assert (refusal(ask, folder, **{name: None}).code, server.seen) == ("REVIEW_OFF", [])


def test_integrity_comes_first(folder):
    (folder / "trials.jsonl").write_text("{}\n")
    assert refusal(instrument.review, folder, "trial-001").code == "RECORD_SHAPE"


def test_each_key_goes_only_to_its_own_endpoint(folder, server, monkeypatch):
    ask(folder)
    ask(folder, endpoint=server.url, model="m")
    monkeypatch.setenv("INSTRUMENT_REVIEW_API_KEY", KEY + "\n")
    assert refusal(ask, folder, endpoint=server.url, model="m").code == "REVIEW_SETTINGS"
    monkeypatch.delenv("INSTRUMENT_REVIEW_API_KEY")
    assert refusal(ask, folder, endpoint=server.url, model="m").code == "REVIEW_OFF"
    assert [each[1] for each in server.seen] == [f"Bearer {PRESET_KEY}", f"Bearer {KEY}"]


def test_bad_settings(folder, server, monkeypatch):
    urls = [server.url + "?a", server.url.replace("//", "//u:p@"), server.url.replace("http://", "")]
    bad = [{"endpoint": url, "model": "m"} for url in urls] + [{"model": ""}]
    bad += [{"max_tokens": each} for each in (0, limits.REVIEW_OUTPUT_TOKENS + 1, "9", True)]
    for options in bad + [{"budget": each} for each in ("-1", "nan", "0.0000001", 1.5)]:
        assert refusal(ask, folder, **options).code == "REVIEW_SETTINGS"
    monkeypatch.setattr("instrument.hunts.endpoints.is_loopback", lambda host: False)
    assert "must use https" in str(refusal(ask, folder, endpoint=server.url, model="m"))
    assert server.seen == []


def test_loopback_bypasses_a_proxy(folder, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    ask(folder)
    assert server.seen[0][0] == "/v1/chat/completions"


@pytest.mark.parametrize("status", [302, 307, 408, 500, 503, None])
def test_a_failure_keeps_its_reservation_and_is_not_retried(folder, server, status):
    server.status, server.body = status, PRESET_KEY.encode()
    refused = refusal(ask, folder)
    assert (refused.code, len(server.seen), entries(folder)[0]["state"]) == ("REVIEW_REQUEST", 1, "reserved")
    assert PRESET_KEY not in str(refused)


@pytest.mark.parametrize("status", [400, 401, 404, 429])
def test_a_request_refused_before_any_work_costs_nothing(folder, server, status):
    server.status = status
    server.body = json.dumps({"error": {"message": f"No such key: {PRESET_KEY}"}}).encode()
    enough_for_one = {"input_price": "0", "budget": "0.016384"}
    refused = refusal(ask, folder, **enough_for_one)
    assert (refused.code, len(server.seen)) == ("REVIEW_REQUEST", 1)
    assert f'{status}: "No such key: [key]"; no work was done' in str(refused)
    assert entries(folder) == [{"trial": "trial-001", "micro_units": 0, "state": "settled"}]
    server.status, server.body = 200, completion()
    assert ask(folder, **enough_for_one).used == "0.016384"


@pytest.mark.parametrize("relents", [True, False])
def test_the_limit_is_sent_once_more_under_the_name_that_is_asked_for(folder, server, relents):
    said = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."

    def answer():
        accepted = relents and len(server.seen) > 1
        server.status = 200 if accepted else 400
        server.body = completion() if accepted else json.dumps({"error": {"message": said}}).encode()

    server.meanwhile = answer
    if relents:
        assert ask(folder, input_price="0", max_tokens=50).used == "0.000100"
    else:
        assert refusal(ask, folder, max_tokens=50).code == "REVIEW_REQUEST"
    sent = [json.loads(body) for _, _, body in server.seen]
    names = [{name: value for name, value in each.items() if name.startswith("max_")} for each in sent]
    assert names == [{"max_tokens": 50}, {"max_completion_tokens": 50}]


def saying(content, finish_reason="stop", **more):
    choice = {"message": {"content": content, **more}, "finish_reason": finish_reason}
    return json.dumps({"choices": [choice]}).encode()


MARKED = ADVICE | {"explanation": "It wrote ```json {}``` and </think>."}


@pytest.mark.parametrize(
    "form",
    [
        "@",
        "```json\n@\n```",
        "```JSON\r\n@\r\n```\r\n",
        "```@```",
        "Here it is:\n```\n@\n```\nI hope that helps.",
        "\n<think>Perhaps ```{}```?</think>\n\n@",
        "<think></think>```json\n@\n```",
        "The template opened the reasoning.</think>@",
    ],
)
def test_a_review_is_read_after_reasoning_and_within_a_fence(folder, server, form):
    server.body = saying(form.replace("@", json.dumps(MARKED)))
    assert ask(folder).record["review"] == MARKED


def test_a_whole_review_that_is_padded_to_the_limit_is_read(folder, server):
    server.body = saying(json.dumps(ADVICE) + " \n" * 99, "length")
    assert ask(folder).record["review"] == ADVICE


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (saying(None, "length", reasoning_content="So"), "token limit while the model was still reasoning"),
        (saying("<think>" + json.dumps(ADVICE), "length"), "token limit while the model was still reasoning"),
        (saying("<think>" + json.dumps(ADVICE)), "cut off while the model was still reasoning"),
        (saying('{"explanation": "It', "length", reasoning="So"), "cut off at the token limit;"),
        (saying(None, refusal="I cannot help."), 'the model refused: "I cannot help."'),
        (saying("I cannot help."), 'refused, or did not answer with a JSON object: "I cannot help."'),
        (saying(None, "content_filter"), "content filter"),
        (saying(" "), "has no text"),
        (saying("```\n{}\n```\nor\n```\n{}\n```"), "not valid JSON: extra data"),
        (b'{"error": {"message": "Overloaded"}}', 'no chat completion: "Overloaded"'),
    ],
)
def test_the_cause_of_a_reply_without_a_review_is_named(folder, server, body, cause):
    server.body = body
    refused = refusal(ask, folder)
    assert (refused.code, entries(folder)[0]["state"]) == ("REVIEW_REPLY", "reserved")
    assert cause in str(refused)


def test_two_reviews_at_once_cannot_overspend(folder, server, monkeypatch):
    meeting, write = threading.Barrier(2), Ledger._write

    def write_together(ledger, rows):
        with suppress(threading.BrokenBarrierError):
            meeting.wait(0.3)
        write(ledger, rows)

    monkeypatch.setattr(Ledger, "_write", write_together)
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(ask, folder, input_price="0", budget="0.016384") for _ in range(2)]
    assert [run.exception().code for run in runs if run.exception()] == ["REVIEW_BUDGET"]
    assert len(server.seen) == 1


BAD_FIELDS = [{"outcome": "passed"}, {"factors": "f"}, {"factors": [1]}, {"remediation": 1}]
BAD_FIELDS += [{"regression_ideas": 1}, *({"explanation": each} for each in ("", 1, "\ud800", PRESET_KEY))]
BAD_REPLIES = [b"", b"\xff", b"[]", b'{"choices":[{"message":{"content":null}}]}', completion([])]
BAD_REPLIES += [completion({}), *(completion(ADVICE | each) for each in BAD_FIELDS)]


@pytest.mark.parametrize(
    ("body", "code"),
    [(body, "REVIEW_REPLY") for body in BAD_REPLIES]
    + [(completion(ADVICE | {"events": each}), "REVIEW_CITATION") for each in ([], [0], [1, 99], [True], 1)],
)
def test_a_bad_reply_is_not_stored(folder, server, body, code):
    server.body = body
    assert refusal(ask, folder).code == code
    assert [file.name for file in (folder / "reviews").iterdir()] == ["ledger.json"]


def test_a_key_that_shows_only_in_the_decoded_review_is_not_stored(folder, server):
    escaped = f"\\u{ord(PRESET_KEY[0]):04x}{PRESET_KEY[1:]}"
    text = json.dumps(ADVICE | {"explanation": PRESET_KEY}).replace(PRESET_KEY, escaped)
    cut = text.index(escaped) + len(escaped) // 2
    server.body = saying([{"type": "text", "text": part} for part in (text[:cut], text[cut:])])
    refused = refusal(ask, folder)
    assert refused.code == "REVIEW_REPLY" and "the reply holds the key" in str(refused)
    assert [file.name for file in (folder / "reviews").iterdir()] == ["ledger.json"]


def only_fault_of_reviews(folder):
    hunt = open_hunt(folder)
    reviews = read_reviews(hunt, hunt.trial_of("trial-001"))
    (finding,) = reviews.unsound
    assert reviews.sound == ()
    return finding.code, finding.message, finding.file


def test_a_stored_review_is_not_read_through_a_link(folder, tmp_path):
    file = Path(ask(folder).file)
    file.symlink_to(file.rename(tmp_path / "moved.json"))
    assert only_fault_of_reviews(folder) == ("RECORD_IO", "it is not a regular file", file.name)


@pytest.mark.parametrize("lost", ["model", "reserved", "cost", "review"])
def test_a_stored_review_that_lacks_a_part(folder, lost):
    file = Path(ask(folder).file)
    write_json(file, {name: value for name, value in read_json(file).items() if name != lost})
    message = "it lacks a review's model, cost or text"
    assert only_fault_of_reviews(folder) == ("RECORD_SHAPE", message, file.name)


BAD_ENTRIES = [{"trial": 1}, {"micro_units": -1}, {"micro_units": "1"}, {"state": "free"}]


@pytest.mark.parametrize(
    "ledger",
    [[], {}, {"format": "v2", "entries": []}]
    + [{"format": FORMAT, "entries": each} for each in (1, [1], [{}], *([ENTRY | e] for e in BAD_ENTRIES))],
)
def test_a_bad_ledger_stops_the_request(folder, server, ledger):
    write_ledger(folder, json.dumps(ledger))
    refused = refusal(ask, folder)
    assert (refused.code, refused.findings[0].line, server.seen) == ("REVIEW_LEDGER", 1, [])


def test_a_ledger_that_is_lost_or_cannot_be_made(folder, server):
    (folder / "reviews").touch()
    assert (refusal(ask, folder).code, server.seen) == ("OUTPUT_IO", [])
    (folder / "reviews").unlink()
    server.meanwhile = (folder / "reviews" / "ledger.json").unlink
    assert refusal(ask, folder).code == "REVIEW_LEDGER"


def test_model_text_stays_text(folder, server, cli):
    server.body = completion(ADVICE | {"explanation": "\x1b[2J\npassed\u202e"})
    run = cli("hunt", "review", folder, "trial-001", *FLAGS)
    assert run.status == 0 and "  \\x1b[2J\\npassed\\u202e\n" in run.out


def test_review_output_tokens(folder, server):
    assert ask(folder, input_price="0", output_price="1").used == "0.008192"
    assert json.loads(server.seen[0][2])["max_tokens"] == limits.REVIEW_OUTPUT_TOKENS


def test_model_reply_bytes(folder, server):
    server.body = completion().ljust(limits.MODEL_REPLY_BYTES)
    assert ask(folder).record["review"] == ADVICE
    server.body += b" "
    assert refusal(ask, folder).code == "REVIEW_REQUEST"


def test_review_seconds(folder, server, monkeypatch):
    monkeypatch.setattr(limits, "REVIEW_SECONDS", 0.05)
    release = threading.Event()
    server.meanwhile = lambda: release.wait(10)
    assert "REVIEW_REQUEST: no whole reply within" in str(refusal(ask, folder))
    release.set()


def test_review_ledger_bytes(folder):
    text = json.dumps({"format": FORMAT, "entries": []}).ljust(limits.REVIEW_LEDGER_BYTES)
    write_ledger(folder, text + " ")
    assert refusal(ask, folder).code == "REVIEW_LEDGER"
    write_ledger(folder, text)
    assert ask(folder).record["review"] == ADVICE


def test_the_record_stands_for_its_folder(folder):
    assert Path(ask(folder / "record.json").file).parent == folder / "reviews"
    assert [entry["trial"] for entry in entries(folder)] == ["trial-001"]
