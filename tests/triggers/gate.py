"""Ways to reach the count gate's codes."""

import json

import instrument


def gating(page="It scores 3.", record=None, fact='record = "r.json", field = "n"', fix=False):
    def trigger(tmp_path, monkeypatch):
        if page is not None:
            (tmp_path / "README.md").write_text(page)
        (tmp_path / "r.json").write_text(json.dumps(record or {"n": 3}))
        (tmp_path / "pyproject.toml").write_text(
            f'[tool.instrument.gate]\npages = ["README.md"]\nclaims = ["scores {{n}}"]\nfacts.n = {{{fact}}}'
        )
        return [each.code for each in instrument.gate_counts(tmp_path / "pyproject.toml", fix=fix).findings]

    return trigger


CHECKS = 'validation = "r.json", count = "checks", foreign = true'
EMPTY_ROW = {"status": "accepted", "accepted_fixture_count": 1, "negative_checks": [{"passed": True}]}
TRIGGERS = {
    "GATE_SETUP": gating(fact=""),
    "GATE_PAGE": gating(page=None),
    "GATE_FACT": gating(record={"m": 3}),
    "GATE_RECORD": gating(fact=CHECKS),
    "GATE_ROW": gating(record=EMPTY_ROW, fact=CHECKS),
    "GATE_CLAIM_MISSING": gating("It does well."),
    "GATE_MISMATCH": gating("It scores 4."),
    "GATE_FIGURE": gating("It scores 3,0."),
    "GATE_UNCLAIMED": gating("It scores 3 of 4."),
    "GATE_FIXED": gating("It scores 4.", fix=True),
}
