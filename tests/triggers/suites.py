"""Ways to reach the codes of suite-spec-v1 that no negative case can give."""

import instrument


def repeated(tmp_path, monkeypatch):
    (tmp_path / "items.suite").write_text('SuiteSpec(subject="f", pairs=[((1,), 2), ((1,), 2)])\n')
    instrument.author(tmp_path / "items.suite", tmp_path / "bank.json")
    return [finding.code for finding in instrument.verify(tmp_path / "bank.json").findings]


TRIGGERS = {"SUITE_REPEATED_PAIR": repeated}
