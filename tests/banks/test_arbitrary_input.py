"""Whatever it is given, `verify` answers with a verdict that can be printed."""

import io
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import instrument
from instrument.core import files
from instrument.core.codes import registry
from instrument.pages.banks import verdict_lines
from tests.core import samples
from tests.core.samples import AWKWARD, at, encoded, file_bank, json_texts, pointers, replaced, spliced

ITEM = samples.full_item()
MANIFEST = samples.manifest([ITEM])
TRACE = ITEM["trace"]
FREE_TEXT = [("provenance", name) for name in ("author", "source", "purpose")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bank")


def judged(source):
    verdict = instrument.verify(source)
    document = json.loads(json.dumps(verdict.to_json(), allow_nan=False, ensure_ascii=False).encode())
    assert document["status"] == verdict.status == ("rejected" if verdict.code else "accepted")
    assert document.get("code") == verdict.code
    assert all(finding["code"] in registry() and finding["message"] for finding in document["findings"])
    assert all(line.isprintable() for line in verdict_lines(verdict))
    return verdict


def places(value):
    return st.sampled_from(list(pointers(value)))


def is_same(text, value):
    try:
        return samples.plain_canonical(json.loads(text)) == samples.plain_canonical(value)
    except (ValueError, RecursionError):
        return False


def with_trace(trace):
    return encoded(samples.manifest([ITEM | {"trace": trace}]))


def test_the_samples_are_valid(folder):
    for source in (with_trace(TRACE), file_bank(folder, [ITEM]), encoded(samples.published_manifest())):
        assert judged(source).accepted


@given(places(TRACE), json_texts)
def test_a_trace_with_any_value_replaced_is_refused(pointer, text):
    assume(not is_same(text, at(TRACE, pointer)))
    code = judged(spliced(MANIFEST, ("items", 0, "trace", *pointer), text).encode()).code
    assert code.startswith("TRACE_") or code in ("MANIFEST_JSON", "DUPLICATE_JSON_KEY")


NUMBERS = [pointer for pointer in pointers(TRACE) if isinstance(at(TRACE, pointer), int)]


@given(st.dictionaries(st.sampled_from(NUMBERS), st.integers(-8, 8).filter(bool), min_size=1, max_size=4))
def test_a_trace_with_any_numbers_changed_is_refused_at_the_first_changed_row(changes):
    trace = TRACE
    for pointer, by in changes.items():
        trace = replaced(trace, pointer, at(trace, pointer) + by)
    (finding,) = judged(with_trace(trace)).findings
    assert finding.code in ("TRACE_INDEX", "TRACE_BEFORE", "TRACE_TRANSITION")
    assert finding.pointer == ("trace", min(changes)[0])


@given(st.permutations(TRACE) | st.lists(st.sampled_from(TRACE), max_size=7), st.booleans())
def test_a_trace_with_rows_moved_dropped_or_repeated_is_refused(trace, renumber):
    assume(trace != TRACE)
    if renumber:
        trace = [row | {"index": index} for index, row in enumerate(trace)]
    assert judged(with_trace(trace)).code in ("TRACE_LENGTH", "TRACE_INDEX", "TRACE_BEFORE")


@given(
    st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\0\0\xfe\xff", b'{"']),
    st.binary() | json_texts.map(str.encode),
)
def test_arbitrary_bytes_and_json_are_refused(folder, start, data):
    assert not judged(start + data).accepted
    assert not judged(file_bank(folder, [ITEM], start + data)).accepted


@given(st.integers(0, len(encoded(ITEM))), st.integers(0, 3), st.binary(max_size=3))
def test_a_row_with_bytes_changed_is_accepted_only_if_it_means_the_same(folder, start, length, data):
    row = encoded(ITEM)[:start] + data + encoded(ITEM)[start + length :]
    assert not judged(file_bank(folder, [ITEM], row)).accepted or is_same(row, ITEM)


@given(st.sampled_from([MANIFEST, samples.published_manifest()]), st.data(), json_texts)
def test_a_manifest_with_any_value_replaced(manifest, data, text):
    pointer = data.draw(places(manifest))
    verdict = judged(spliced(manifest, pointer, text).encode())
    assert not verdict.accepted or pointer in FREE_TEXT or is_same(text, at(manifest, pointer))


@given(places(ITEM), json_texts)
def test_a_row_with_any_value_replaced(folder, pointer, text):
    verdict = judged(file_bank(folder, [ITEM], spliced(ITEM, pointer, text).encode()))
    assert verdict.accepted == is_same(text, at(ITEM, pointer))


@pytest.mark.parametrize("field", ["path", "sha256", "count"])
def test_an_items_file_described_by_awkward_values(folder, field):
    path = file_bank(folder, [ITEM])
    manifest = json.loads(path.read_bytes())
    for text in AWKWARD:
        path.write_text(spliced(manifest, ("items", field), text))
        assert judged(path).accepted == is_same(text, manifest["items"][field])


@pytest.mark.parametrize("register", "ab")
def test_a_lone_surrogate_as_an_input_is_out_of_range(folder, cli, register):
    item = replaced(ITEM, ("input", register), "\ud800")
    path = folder / "inline.json"
    path.write_bytes(encoded(samples.manifest([item])))
    for bank in (path, file_bank(folder, [ITEM], encoded(item))):
        run, text = cli("verify", bank, "--json"), cli("verify", bank)
        assert (run.status, run.json["code"], run.json["item_id"]) == (1, "INPUT_RANGE", "one")
        assert text.status == 1 and "INPUT_RANGE" in text.out


STRING_CODES = {
    "SCHEMA_VERSION": "schema language",
    "INSTRUMENT_HASH_FORMAT": "instrument_sha256",
    "RUNTIME_SHAPE": "implementation version sha256",
    "PROVENANCE_DATE": "created_utc",
    "PROVENANCE_SHAPE": "author source purpose",
    "ITEM_ID": "id family_id template_id",
    "INSTRUCTION_NAME": "op dst",
    "OPERAND": "src",
    "OUTPUT_REGISTER": "output_register",
    "ITEM_SHAPE": "prompt",
    "SPEC_HASH_FORMAT": "spec_sha256",
}


@pytest.mark.parametrize("surrogate", ["\ud800", "\udfff"], ids=ascii)
def test_a_lone_surrogate_in_any_other_string_or_key_is_refused(surrogate):
    for pointer in pointers(MANIFEST):
        old = at(MANIFEST, pointer)
        if isinstance(old, str):
            (finding,) = judged(encoded(replaced(MANIFEST, pointer, old + surrogate))).findings
            assert pointer[-1] in STRING_CODES[finding.code].split() and finding.pointer[-1] == pointer[-1]
        elif isinstance(old, dict):
            code = judged(encoded(replaced(MANIFEST, pointer, old | {surrogate: 0}))).code
            assert code.endswith("_SHAPE") or code == "TRACE_STATE"


@pytest.mark.parametrize("name", ["huge.json", "/dev/zero"])
def test_no_more_than_one_byte_past_the_limit_is_read(tmp_path, monkeypatch, name):
    sizes = []

    class Counted(io.FileIO):
        read, readall = io.RawIOBase.read, io.RawIOBase.readall

        def readinto(self, buffer):
            sizes.append(super().readinto(buffer))
            assert sum(sizes) <= 100_001
            return sizes[-1]

    def counted_open(path, mode, buffering=-1):
        return io.BufferedReader(Counted(path)) if buffering else Counted(path)

    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(2**32)
    monkeypatch.setattr(files, "open", counted_open, raising=False)
    assert judged(tmp_path / name).code == "MANIFEST_SIZE"
    assert sum(sizes) == 100_001
