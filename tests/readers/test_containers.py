"""Zips, folders of shards, zstd, tables with no header, and Parquet's special columns."""

import gzip
import json
import os
import zipfile

import pytest

import instrument
from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.readers.streams import zstd
from instrument.readers.tables import open_table

WANTED = {"id", "question", "answer", "input", "output"}
ROW = "id,expression,answer\na,1+1,2\n"


def read(path, wanted=WANTED):
    with open_table(str(path), wanted=wanted) as table:
        return table, list(table)


def refused(path):
    with pytest.raises(Refusal) as caught:
        read(path)
    return caught.value.findings[0]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def in_folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return path


@pytest.fixture(params=[zipped, in_folder])
def holding(request, tmp_path):
    return lambda files: request.param(tmp_path / "data", files)


def test_shards_are_one_data_set_in_natural_order(holding):
    junk = [
        "README.md",
        "LICENSE",
        "dataset_info.json",
        "__MACOSX/d/a.csv",
        ".git/a.json",
        "d/._a.csv",
        "load.py",
    ]
    shards = {
        "d/part-10.jsonl.zst": zstd.compress(b'{"id": "c"}\n') + zstd.compress(b'{"id": "d"}\n'),
        "d/part-2.jsonl.gz": gzip.compress(b'{"id": "b"}\n'),
        "d/part-1.csv": "id\na\n",
    }
    table, rows = read(holding(shards | dict.fromkeys(junk, "x,y\n1,2\n")))
    places = [(row.position, row.line, row.fields["id"]) for row in rows]
    assert places == [(1, 2, "a"), (2, 1, "b"), (3, 1, "c"), (4, 2, "d")]
    assert "3 files, passing over load.py," in table.description


def test_an_audit_names_the_member_and_its_line(holding):
    data = holding({"1.csv": ROW, "2.csv": "id,expression,answer\nb,1+2,3\nc,2+2,5\n"})
    [finding] = [each for row in instrument.audit_keys(data).rows for each in row.findings]
    assert (finding.code, finding.file, finding.line) == ("KEY_MISMATCH", f"{data}/2.csv", 3)


@pytest.mark.parametrize(
    "files",
    [
        {"train-0.csv": ROW, "test-0.csv": ROW},
        {"dev/a.csv": ROW, "val/a.csv": ROW},
        {"a.csv": ROW, "b.csv": "id,expression,result\nb,1+1,2\n"},
        {"a.csv": ROW, "a.csv.gz": gzip.compress(ROW.encode())},
        {"load.py": "pass"},
    ],
)
def test_what_is_not_one_data_set_is_refused_by_name(holding, files):
    found = refused(holding(files))
    assert found.code == "FILE_FORMAT" and all(name in found.message for name in files)


def test_a_field_of_only_some_rows_does_not_make_shards_unlike(holding):
    files = {"a.jsonl": '{"id": 1}\n{"id": 2, "note": 1}\n', "b.jsonl": '{"id": 3}\n'}
    assert len(read(holding(files))[1]) == 3


def test_a_shard_that_cannot_be_read_is_not_passed_over(holding):
    data = holding({"a.csv": ROW, "b.arrow": b"ARROW1\0\0"})
    assert (refused(data).code, refused(data).file) == ("FILE_FORMAT", f"{data}/b.arrow")


def test_data_files(holding, monkeypatch):
    data = holding({"a.csv": ROW, "b.csv": ROW})
    monkeypatch.setattr(limits, "DATA_FILES", 2)
    assert len(read(data)[1]) == 2
    monkeypatch.setattr(limits, "DATA_FILES", 1)
    assert refused(data).code == "FILE_LIMIT"


def test_an_output_may_not_replace_a_shard(tmp_path):
    data = in_folder(tmp_path, {"a.csv": ROW})
    with pytest.raises(Refusal, match="OUTPUT_IS_INPUT"):
        instrument.audit_keys(data, write_baseline=data / "a.csv", force=True)


@pytest.mark.parametrize(
    ("members", "what"),
    [
        (["a.csv", "header.json"], "an Inspect log"),
        (["a.csv", "[Content_Types].xml"], "an Excel workbook"),
        (["a.csv", "mimetype"], "an office document"),
        (["[Content_Types].xml", "xl/workbook.xml"], "an Excel workbook"),
        (["[Content_Types].xml", "word/document.xml"], "a Word or PowerPoint document"),
        (["[Content_Types].xml", "ppt/presentation.xml"], "a Word or PowerPoint document"),
    ],
)
def test_logs_and_workbooks_are_not_zips_of_data(tmp_path, members, what):
    finding = refused(zipped(tmp_path / "a.zip", dict.fromkeys(members, ROW)))
    assert finding.code == "FILE_FORMAT" and finding.message.startswith(f"the file is {what}")


def test_a_folder_of_shards_that_cannot_be_listed_is_not_passed_over(tmp_path, monkeypatch):
    closed, scan = str(tmp_path / "more"), os.scandir

    def denied(folder):
        if folder == closed:
            raise PermissionError(13, "Permission denied", folder)
        return scan(folder)

    monkeypatch.setattr(os, "scandir", denied)
    finding = refused(in_folder(tmp_path, {"a.csv": ROW, "more/b.csv": ROW}))
    assert (finding.code, finding.file) == ("SOURCE_IO", closed)
    assert finding.message.lower() == "cannot list the folder: permission denied"


def test_a_cut_download(tmp_path):
    for whole in (zipped(tmp_path / "a.zip", {"a.csv": ROW}).read_bytes(), zstd.compress(ROW.encode())):
        (tmp_path / "cut").write_bytes(whole[:-5])
        assert refused(tmp_path / "cut").code == "FILE_BROKEN"


def test_unpacking_is_bounded_for_the_whole_file(tmp_path, monkeypatch):
    text = b'{"id": 1}\n' * 1000
    monkeypatch.setattr(limits, "GZIP_BYTES_PER_BYTE", 0)
    monkeypatch.setattr(limits, "GZIP_BYTES", len(text) * 3 // 2)
    assert len(read(zipped(tmp_path / "one.zip", {"a.jsonl": text}))[1]) == 1000
    (tmp_path / "two.zst").write_bytes(zstd.compress(2 * text))
    zipped(tmp_path / "two.zip", dict.fromkeys(["a.jsonl", "b.jsonl"], text))
    zipped(tmp_path / "two.gz.zip", dict.fromkeys(["a.jsonl.gz", "b.jsonl.gz"], gzip.compress(text)))
    assert [refused(path).code for path in tmp_path.glob("two.*")] == 3 * ["FILE_LIMIT"]


@pytest.mark.parametrize(
    ("text", "count", "key"),
    [
        ("Zwei, drei und vier?\t9\nEins und eins?\t2\n", 2, "9"),
        ("Pick one,w,x,y,z,B\nAnd again,w,x,y,z,D\n", 2, "B"),
        ("What does a keyboard give?,input,output,y,z,A\nAnd a screen?,input,output,y,z,B\n", 2, "A"),
        ("Capital of France?,Paris\nCapital of Peru?,Lima\n", 2, "Paris"),
        ("How many?,\nAnd now?,2\nAnd then?,3\n", 3, ""),
        ("My sheet\nHow many?,1\nAnd now?,2\n", 2, "1"),
    ],
)
def test_a_table_with_no_header_loses_no_row(tmp_path, text, count, key):
    table, rows = read(in_folder(tmp_path, {"a.csv": text}) / "a.csv")
    fields = rows[0].fields
    assert table.headerless and (len(rows), fields[f"column_{len(fields)}"]) == (count, key)


@pytest.mark.parametrize(
    "header", ["Frage,A,Antwort", "question,answer,2024", "0,1,2", "Made,in,2024\nid,answer,n"]
)
def test_an_odd_header_is_still_a_header(tmp_path, header):
    table, rows = read(in_folder(tmp_path, {"a.csv": f"{header}\nHow many?,1,2\nAnd now?,3,4\n"}) / "a.csv")
    assert not table.headerless and len(rows) == 2


def test_public_files(shared):
    assert len(read(shared / "data/mgsm/mgsm_de.tsv")[1]) == 250
    assert read(shared / "cases/logs/keys-class-label.parquet")[0].class_labels == {"answer": tuple("ABCD")}


def write_parquet(path, columns, metadata=None):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.table(columns, metadata=metadata), path)
    return path


def test_an_image_is_read_only_if_it_is_wanted(tmp_path):
    large = bytes(limits.ROW_BYTES + 1)
    image = {"bytes": large, "path": "a.png"}
    columns = {"figure": [image], "pages": [[image]], "image": [large], "id": ["a"], "note": [b"text"]}
    path = write_parquet(tmp_path / "a.parquet", columns)
    assert read(path)[1][0].fields == {"id": "a", "note": "text"}
    assert read(path, {"figure"})[1][0].problem.code == "ROW_SIZE"


def test_class_labels(tmp_path):
    def shard(name, metadata):
        return write_parquet(tmp_path / name, {"answer": [1]}, {"huggingface": metadata})

    def named(*names):
        return json.dumps({"info": {"features": {"answer": {"_type": "ClassLabel", "names": names}}}})

    assert read(shard("a.parquet", named("no", "yes")))[0].class_labels == {"answer": ("no", "yes")}
    assert read(shard("b.parquet", '{"info": []}'))[0].class_labels == {}
    shard("b.parquet", named("yes", "no"))
    assert refused(tmp_path).code == "FILE_FORMAT"


def test_grading_names_the_member_and_its_line(holding, tmp_path, cli):
    keys = zipped(tmp_path / "keys.zip", {"a.csv": ROW})
    data = holding({"1.csv": "id,response\na,2\n", "2.csv": "id,response\n\nstray,2\n"})
    findings = cli("grade", keys, data, "--out", tmp_path / "run", "--json").json["findings"]
    assert ("stray", f"{data}/2.csv", 3) in [
        (each["item_id"], each["file"], each["line"]) for each in findings
    ]
