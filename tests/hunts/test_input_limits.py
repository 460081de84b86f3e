"""Bounds on a scenario and on a review's settings, each at its value and one past it."""

import json

import instrument
from instrument.hunts.agent.loading import check_scenario, scenarios
from tests.support import refusal
from tests.triggers.reviews import ON, make_hunt, serving


def test_scenario_depth():
    scenario = scenarios(None, None)[0]

    def nested(depth):
        value = 1
        for _ in range(depth - len(("state", "deep"))):
            value = [value]
        return scenario | {"state": scenario["state"] | {"deep": value}}

    check_scenario(nested(24))
    (finding,) = refusal(check_scenario, nested(25)).findings
    assert (finding.code, finding.message, finding.pointer) == (
        "SCENARIO",
        "the value holds a lone surrogate, or is nested more than 24 deep",
        ("state", "deep", *[0] * 22),
    )


def test_model_characters(tmp_path, monkeypatch):
    folder = make_hunt(tmp_path / "hunt", 1)
    with serving(monkeypatch) as server:
        for model in ("m" * 201, "", "a b"):
            (finding,) = refusal(instrument.review, folder, "trial-001", **ON, model=model).findings
            assert (finding.code, finding.message) == (
                "REVIEW_SETTINGS",
                "--model must be 1 to 200 ASCII characters, with no spaces",
            )
        instrument.review(folder, "trial-001", **ON, model="m" * 200)
    assert [json.loads(body)["model"] for _, _, body in server.seen] == ["m" * 200]
