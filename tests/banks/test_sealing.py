import platform

import pytest

import instrument
from tests.support import codes, pinned_fixtures, read_json, refusal, write_json


def drift(manifest):
    fields = read_json(manifest)
    fields["instrument_sha256"] = fields["runtime"]["sha256"] = "0" * 64
    fields["runtime"]["version"] = ">=99.0"
    return write_json(manifest, fields)


@pytest.fixture(params=["inline", "file-backed"])
def manifest(request, tmp_path):
    out = tmp_path / "bank" / "manifest.json"
    instrument.author(pinned_fixtures(tmp_path), out, items_file=request.param == "file-backed")
    return out


def test_pinning_in_place_restores_the_sealed_bytes(manifest):
    sealed = manifest.read_bytes()
    assert len(codes(instrument.verify(drift(manifest)))) == 3
    assert instrument.pin(manifest).status == "pinned"
    assert manifest.read_bytes() == sealed
    assert instrument.pin(manifest).status == "unchanged"


@pytest.mark.parametrize("out", ["copy.json", "../elsewhere/copy.json"])
def test_a_pinned_copy_verifies_and_leaves_the_bank_alone(out, manifest):
    digest = instrument.open_bank(manifest).items_sha256
    before, copy = drift(manifest).read_bytes(), manifest.parent / out
    instrument.pin(manifest, copy)
    assert instrument.open_bank(copy, allow_drift=False).items_sha256 == digest
    assert manifest.read_bytes() == before
    assert refusal(instrument.pin, manifest, copy).code == "OUTPUT_EXISTS"
    assert instrument.pin(manifest, copy, force=True).status == "pinned"


def test_an_exact_runtime(manifest, cli):
    assert cli("bank", "pin", manifest, "--exact-runtime").status == 0
    assert read_json(manifest)["runtime"]["version"] == platform.python_version()
    assert instrument.verify(manifest).accepted
    assert instrument.pin(manifest).status == "unchanged"
    assert cli("bank", "pin", manifest, "--no-exact-runtime").status == 0
    assert read_json(manifest)["runtime"]["version"] == ">=3.11"


@pytest.mark.parametrize("case", ["wrong-key", "changed-source-hash", "changed-items-file", "corrupt-trace"])
def test_pinning_repairs_nothing(case, manifest, tmp_path):
    broken = tmp_path / "broken.json"
    expected = [instrument.damage(manifest, broken, case=case).cases[0].expect]
    before = drift(broken).read_bytes()
    assert codes(refusal(instrument.pin, broken)) == expected
    assert codes(refusal(instrument.pin, broken, tmp_path / "copy.json")) == expected
    assert broken.read_bytes() == before and not (tmp_path / "copy.json").exists()


def test_a_copy_cannot_replace_the_items_file(tmp_path):
    instrument.author(pinned_fixtures(tmp_path), tmp_path / "manifest.json", items_file=True)
    refused = refusal(instrument.pin, tmp_path / "manifest.json", tmp_path / "items.jsonl", force=True)
    assert refused.code == "OUTPUT_IS_INPUT"
