import pickle

import pytest

from instrument import Finding, Refusal, Severity
from instrument.core.files import read_bounded
from instrument.core.text import Recoder, decode, decode_text
from tests.support import refusal


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_is_read_as_editors_save_it(encoding):
    assert decode_text("ab\r\né\r\u2028😀\n".encode(encoding), "CODE") == "ab\né\n\u2028😀\n"


def test_a_legacy_encoding_is_refused_at_its_line_unless_allowed():
    (finding,) = refusal(decode_text, b"one\ncaf\xe9\n", "CODE").findings
    assert (finding.code, finding.line) == ("CODE", 2)
    assert finding.message == (
        "byte 0xe9 is not valid UTF-8; "
        "the file may be binary or in a legacy encoding such as Windows-1252. Save it as UTF-8"
    )
    assert decode_text(b"caf\xe9", "CODE", windows_1252=True) == "café"


def test_decoding_is_strict_unless_the_caller_says_otherwise():
    with pytest.raises(UnicodeDecodeError):
        decode(b"caf\xe9")
    assert decode(b"caf\xe9", errors="replace").text == "caf\ufffd"


@pytest.mark.parametrize(
    ("chunks", "recoded", "name"),
    [
        ([b"caf\xc3", b"\xa9"], "café".encode(), ""),
        ([b"caf\xe9 ", b"noir"], "café noir".encode(), "Windows-1252"),
        ([b"caf\xe9"], "café".encode(), "Windows-1252"),
        (["éé".encode(), b"\xe9 "], "éé".encode() + b"\xe9 ", ""),
        ([b"\xef\xbb\xbf", b"\xe9 \xe9 "], b"\xef\xbb\xbf\xe9 \xe9 ", ""),
        (["café".encode("utf-16")], "café".encode(), "UTF-16"),
        (["café".encode("utf-32")], "café".encode(), "UTF-32"),
    ],
    ids=["split character", "legacy", "legacy last byte", "stray byte", "marked UTF-8", "UTF-16", "UTF-32"],
)
def test_a_stream_becomes_utf_8_and_names_its_encoding(chunks, recoded, name):
    recoder = Recoder(chunks[0], chunks[1:], windows_1252=True)
    assert (b"".join(recoder.chunks()), recoder.name) == (recoded, name)


@pytest.mark.parametrize("name", ["absent", ".", "nul\0", "\ud800"], ids=ascii)
def test_an_unreadable_file_is_refused_by_name(tmp_path, name):
    (finding,) = refusal(read_bounded, tmp_path / name, 10, "IO", "SIZE").findings
    assert (finding.code, finding.file) == ("IO", str(tmp_path / name))


def test_a_refusal_leads_with_its_first_error_and_survives_pickling():
    refused = Refusal.of([Finding("N", "", Severity.NOTE), Finding("B", "", item_id="x"), Finding("A", "")])
    document = refused.to_json()
    assert (document["status"], document["code"], document["item_id"]) == ("rejected", "B", "x")
    assert [finding["code"] for finding in document["findings"]] == ["B", "A", "N"]
    assert set(document["findings"][0]) == {"code", "severity", "item_id", "file", "line", "message"}
    assert pickle.loads(pickle.dumps(refused)).findings == refused.findings


def test_placing_keeps_what_is_already_known():
    finding = Finding("A", "", line=3).placed(line=9, file="f")
    assert (finding.line, finding.file) == (3, "f")
