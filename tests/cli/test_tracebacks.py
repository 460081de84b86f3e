"""A fault of the tool is a coded refusal, unless its traceback is asked for."""

import pytest

import instrument


def test_the_traceback_is_given_when_asked_for(cli, monkeypatch):
    monkeypatch.setattr(instrument, "verify", lambda *_, **__: 1 // 0)
    monkeypatch.setenv("INSTRUMENT_TRACEBACK", "1")
    with pytest.raises(ZeroDivisionError):
        cli("verify", "manifest.json")
    monkeypatch.delenv("INSTRUMENT_TRACEBACK")
    run = cli("verify", "manifest.json", "--json")
    assert (run.status, run.json["code"]) == (3, "INTERNAL_ERROR")
