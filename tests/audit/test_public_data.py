"""Published data sets, as they were downloaded and with no flags."""

import instrument


def flagged(report):
    return [each["item_id"] for each in report["findings"] if each["severity"] != "note"]


def test_svamp_has_one_wrong_key(cli, shared):
    run = cli("audit", shared / "data/svamp/SVAMP.json", "--json")
    assert (run.status, flagged(run.json)) == (1, ["chal-680"])
    assert run.json["counts"] == {"verified": 998, "wrong": 1, "review": 0, "unchecked": 1}
    assert [(each["item_id"], each["code"]) for each in run.json["findings"]] == [
        ("chal-680", "KEY_MISMATCH"),
        ("chal-555", "NO_CALCULATION"),
    ]


def test_every_bbh_key_is_verified(cli, shared):
    run = cli("audit", shared / "data/bbh/multistep_arithmetic_two.json", "--json")
    assert (run.status, run.json["items"], run.json["counts"]["verified"]) == (0, 250, 250)


def test_reasoning_gym_has_six_floored_keys(cli, shared):
    report = cli("audit", shared / "data/reasoning-gym/basic_arithmetic.csv", "--json").json
    assert sorted(flagged(report)) == sorted(f"basic_arithmetic-{n}" for n in (74, 111, 192, 226, 238, 402))
    assert report["counts"]["verified"] == 494


def test_the_published_manifest_is_a_data_set(shared):
    audit = instrument.audit_keys(shared / "data/two-register/manifest.json")
    assert (audit.status, audit.items, audit.counts["verified"]) == ("accepted", 4, 4)


def test_svamp_becomes_a_bank(shared, tmp_path):
    imported = instrument.import_bank(shared / "data/svamp/SVAMP.json", tmp_path)
    assert (imported.bank.count, imported.left_out) == (998, {"wrong": 1, "unchecked": 1})
    assert instrument.verify(tmp_path / "manifest.json").accepted
