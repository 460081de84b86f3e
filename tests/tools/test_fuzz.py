"""The fuzzer's targets, oracle and mutator, none of which needs atheris."""

import json

import pytest

from instrument.core.findings import Refusal
from instrument.core.strict_json import describe
from tools.fuzz.__main__ import main
from tools.fuzz.model import ROOT, Reader, Target
from tools.fuzz.mutation import Mutator
from tools.fuzz.oracle import Fault, examine
from tools.fuzz.targets import TARGETS
from tools.fuzz.worker import keep_smallest


@pytest.mark.parametrize("name", TARGETS)
def test_no_seed_gives_a_fault_and_each_reader_accepts_one(name, tmp_path):
    target = TARGETS[name]
    target.prepare(tmp_path)
    found = [(target.readers[seed[0]].name, examine(target, seed, tmp_path)) for seed in target.seeds()]
    assert [each.report for _, each in found if isinstance(each, Fault)] == []
    assert {reader for reader, each in found if each is True} == {each.name for each in target.readers}
    assert max(map(len, target.seeds())) <= target.max_length


def test_every_reader_module_is_named_and_every_name_is_a_module():
    named = {path for target in TARGETS.values() for path in target.sources()}
    assert set((ROOT / "instrument/readers").glob("[!_]*.py")) <= named
    patterns = [each for target in TARGETS.values() for each in target.modules.split()]
    assert [each for each in patterns if not any((ROOT / "instrument").glob(each))] == []


def outcome(read, tmp_path):
    return examine(Target("planted", "", [Reader("only", read, [])]), b"\0", tmp_path)


def test_an_uncoded_exception_is_a_fault_at_our_innermost_frame(tmp_path):
    fault = outcome(lambda data, folder: describe(object()), tmp_path)
    assert fault.kind.startswith("TypeError-core.strict_json-")


@pytest.mark.parametrize(
    ("refusal", "kind"),
    [
        (Refusal("KEY_MISMATCH", "no"), None),
        (Refusal("NO_SUCH_CODE", "no"), "unknown-code-NO_SUCH_CODE"),
        (Refusal("KEY_MISMATCH", "no", own_fault=True), "own-fault-KEY_MISMATCH"),
        (Refusal("KEY_MISMATCH", "no", item_id=7), "AttributeError-pages.terminal"),
    ],
)
def test_a_refusal_must_be_coded_and_fit_to_show(refusal, kind, tmp_path):
    def read(data, folder):
        raise refusal

    found = outcome(read, tmp_path)
    assert found.kind.startswith(kind) if kind else found is False


def test_the_smallest_input_of_a_kind_is_kept(tmp_path):
    for data in (b"abc", b"a", b"ab"):
        keep_smallest(tmp_path, "Error-a.b-1", data, data.decode())
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "Error-a.b-1.input": b"a",
        "Error-a.b-1.txt": b"a",
    }


def test_mutated_json_stays_json_and_keeps_its_reader():
    target = TARGETS["scenarios"]
    mutate, seed = Mutator(target, lambda data, size: data), next(target.seeds())
    mutants = {mutate(seed, target.max_length, number) for number in range(100)}
    assert len(mutants) > 40 and {each[0] for each in mutants} == {seed[0]}
    for each in mutants:
        json.loads(each[1:] or b"0", parse_int=str)


def test_an_integer_that_grows_too_long_to_write_is_left_to_the_mutation_of_bytes():
    mutate = Mutator(TARGETS["literals"], lambda data, size: b"as bytes")
    longest = b"\0" + b"9" * 4300
    mutants = {mutate(longest, 10_000, number) for number in range(100)}
    assert {b"as bytes", longest[:-1] + b"8"} <= mutants


def test_replay(tmp_path, capsys):
    (tmp_path / "input").write_bytes(b"\0{")
    assert main(["--replay", "strict-json", str(tmp_path / "input")]) == 0
    assert capsys.readouterr().out == "refused\n"
