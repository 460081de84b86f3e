"""Every kind of input file: its sample, the command that reads it, and what is refused on purpose."""

from dataclasses import dataclass

from tools.saved_files.forms import Syntax
from tools.saved_files.samples import CREATED

OUT = "out"


@dataclass(frozen=True)
class Kind:
    """`files` is a glob. In `command`, `{}` is the file's name; without it, the name is not varied.

    `edit` replaces one text with another, which changes what the sample says and so must be noticed.
    """

    name: str
    files: str
    syntax: Syntax
    command: str
    edit: tuple[str, str]
    ignored: tuple[str, ...] = ()
    """Fields of the result that depend on where in the file a row stands."""


@dataclass(frozen=True)
class Refused:
    """A refusal of the file, or a finding on the row at fault, whose message has `words`."""

    form: str
    codes: dict[str, str]
    """By kind."""
    words: str
    reason: str


_JSON, _LINES, _CSV, _TSV = Syntax.JSON, Syntax.JSON_LINES, Syntax.CSV, Syntax.TSV
_ROWS, _PROGRAM = Syntax.ROWS, Syntax.PROGRAM
_AUTHOR = f"bank author {{}} --out {OUT}/bank.json --author a --source s --created {CREATED} --language "
_GRADE = f"grade keys.csv {{}} --out {OUT}"
_OWN_KEYS = f"grade {{}} --out {OUT}"
_SHEET = f"bank adjudicate held/manifest.json --answers {{}} --by b --created {CREATED} --out {OUT}/a.json"
_DAMAGE = f"bank damage inline/manifest.json --case item-is-text --out {OUT}/bank.json"
_HUNT = f"hunt run --target vulnerable --scenario {{}} --trials 1 --out {OUT}"
_WAIVE = f"audit data.jsonl --baseline {{}} --write-baseline {OUT}/baseline.json"
_JUDGE = "hunt judge rules.json {}"
_HELD = "verify held/manifest.json"
_GATE = "gate --config gate.toml"
_RECORDS = "gate --config records.toml"
# A run stores each response's line, and these digests cover it. The responses themselves are compared.
_OF_LINES = ("result_manifest_digest", "sha256")
# A transcript in an array is named by its position, and one in JSON Lines by its line.
_OF_POSITION = ("sample", "item_id")

KINDS = (
    Kind("data set, JSON Lines", "data.jsonl", _LINES | _ROWS, "audit {}", ("=43", "=42")),
    Kind("data set, JSON", "data-array.json", _JSON | _ROWS, "audit {}", ("=43", "=42")),
    Kind("data set, CSV", "data.csv", _CSV | _ROWS, "audit {}", ("=43", "=42")),
    Kind("data set, TSV", "data.tsv", _TSV | _ROWS, "audit {}", ("=43", "=42")),
    Kind("programs, JSON Lines", "programs.jsonl", _LINES | _ROWS, "audit {}", ("43", "42")),
    Kind("programs, CSV", "programs.csv", _CSV | _ROWS, "audit {}", ("43", "42")),
    Kind("programs of operators", "operators.jsonl", _LINES | _ROWS, "audit {}", ("43", "42")),
    Kind("derivations", "derivations.jsonl", _LINES | _ROWS, "audit {}", ("43", "42")),
    Kind("multiple choice", "options.csv", _CSV | _ROWS, "audit {}", ("café", "cafe")),
    Kind("baseline", "baseline.json", _JSON, _WAIVE, ("Zoë", "Zoe")),
    Kind("manifest", "inline/manifest.json", _JSON, "verify {}", ('"42"', '"43"')),
    Kind("items file", "filed/*.jsonl", _LINES, "verify filed/manifest.json", ('"42"', '"43"')),
    Kind("negative fixtures", "inline/*.negative.json", _JSON, _DAMAGE, ("1 + 1", "1 + 2")),
    Kind("source, two-register", "two-register.reg", _PROGRAM, _AUTHOR + "two-register", ("trade", "swap")),
    Kind("source, register-machine", "machine.reg", _PROGRAM, _AUTHOR + "register-machine", ("hail", "h")),
    Kind("source, arithmetic", "items.arith", _PROGRAM, _AUTHOR + "arithmetic", ("3.14", "3.143")),
    Kind("source, calculation", "items.calc", _PROGRAM, _AUTHOR + "calculation", ("crates", "boxes")),
    Kind("source, suite-spec", "items.suite", _PROGRAM, _AUTHOR + "suite-spec", ("Keep x", "Hold x")),
    Kind("source, JSON Lines", "items.jsonl", _LINES, _AUTHOR + "arithmetic", ("half", "part")),
    Kind("source, JSON", "items-array.json", _JSON, _AUTHOR + "arithmetic", ("half", "part")),
    Kind("answer sheet, CSV", "sheet.csv", _CSV | _ROWS, _SHEET, ("item-1", "item-3")),
    Kind("answer sheet, JSON Lines", "sheet.jsonl", _LINES | _ROWS, _SHEET, ("item-1", "item-3")),
    Kind("adjudication", "held/evidence/adjudication-*", _JSON, _HELD, ("René", "Rene")),
    Kind("protocol", "held/evidence/protocol-*", _JSON, _HELD, ('"answer"', '"trace"')),
    Kind("exposure table", "EXPOSURE.md", Syntax.PAGE, "bank exposure --file {}", ("Zoë", "Zoe")),
    Kind("keys", "keys.csv", _CSV | _ROWS, f"grade {{}} responses.jsonl --out {OUT}", ("42", "41")),
    Kind("responses, JSON Lines", "responses.jsonl", _LINES | _ROWS, _GRADE, ("{56}", "{57}"), _OF_LINES),
    Kind("responses, CSV", "responses.csv", _CSV | _ROWS, _GRADE, ("{56}", "{57}"), _OF_LINES),
    Kind("Inspect log", "inspect.json", _JSON, _GRADE, ("Voilà", "Voila"), _OF_LINES),
    Kind("lm-eval samples", "lm-eval.jsonl", _LINES | _ROWS, _GRADE, ("Voilà", "Voila"), _OF_LINES),
    Kind("OpenAI Batch output", "batch.jsonl", _LINES | _ROWS, _GRADE, ("Voilà", "Voila"), _OF_LINES),
    Kind("Anthropic batch results", "anthropic.jsonl", _LINES | _ROWS, _GRADE, ("à", "a"), _OF_LINES),
    Kind("Gemini batch results", "gemini.jsonl", _LINES | _ROWS, _GRADE, ("à", "a"), _OF_LINES),
    Kind("own keys, JSON Lines", "own-keys.jsonl", _LINES | _ROWS, _OWN_KEYS, ("{9}", "{8}"), _OF_LINES),
    Kind("own keys, CSV", "own-keys.csv", _CSV | _ROWS, _OWN_KEYS, ("{9}", "{8}"), _OF_LINES),
    Kind("run, record", "run/record.json", _JSON, "replay run", ("naïve", "naive")),
    Kind("run, rows", "run/*.jsonl", _LINES, "replay run", ("naïve", "naive")),
    Kind("hunt, record", "hunt/record.json", _JSON, "report hunt", ("vulnerable", "corrected")),
    Kind("hunt, trials", "hunt/trials.jsonl", _LINES, "report hunt", ("café", "cafe")),
    Kind("scenario", "scenario.json", _JSON, _HUNT, ("café", "cafe")),
    Kind("rules", "rules.json", _JSON, "hunt judge {} transcripts.jsonl", ("Zoë", "Zoe")),
    Kind("transcripts", "transcripts.jsonl", _LINES | Syntax.RUNS, _JUDGE, ("ë", "e"), _OF_POSITION),
    *(
        Kind(f"transcripts, {name}", f"{name}.jsonl", _LINES | Syntax.RUNS, _JUDGE, ("ë", "e"), _OF_POSITION)
        for name in ("responses-api", "langchain", "opentelemetry", "tau-bench")
    ),
    Kind("transcript", "transcript.json", _JSON | Syntax.RUNS, _JUDGE, ("ë", "e")),
    Kind("gate set-up", "gate.toml", Syntax.TOML, "gate --config {}", ("café scores", "cafe scores")),
    Kind("gate page, Markdown", "page.md", Syntax.PAGE, _GATE, ("34.2", "34")),
    Kind("gate page, HTML", "page.html", Syntax.PAGE, _GATE, ("34.2", "34")),
    Kind("results, JSON", "results.json", _JSON, _GATE, ("0.342", "0.343")),
    Kind("results, JSON Lines", "results.jsonl", _LINES, _GATE, ("bar", "café")),
    Kind("Python tests", "test_sample.py", _PROGRAM, _GATE, ("test_sum", "sum")),
    Kind("validation record", "validation/recorded.json", _JSON, _RECORDS, ('"accepted"', '"rejected"')),
    Kind("recorded manifest", "recorded/manifest.json", _JSON, _RECORDS, ("Zoë", "Zoe")),
)

_OWN_LINES = {
    "items file": "MANIFEST_JSON",
    "source, JSON Lines": "SOURCE_SYNTAX",
    "run, rows": "RECORD_SHAPE",
    "hunt, trials": "RECORD_SHAPE",
    "results, JSON Lines": "GATE_FACT",
}
_DOCUMENTS = {
    "baseline": "BASELINE_FORMAT",
    "manifest": "MANIFEST_JSON",
    "source, JSON": "SOURCE_SYNTAX",
    "adjudication": "PROVENANCE_SCOPE",
    "run, record": "RECORD_SHAPE",
    "scenario": "SCENARIO",
    "rules": "RULES",
    "gate set-up": "GATE_SETUP",
    "results, JSON": "GATE_FACT",
    "validation record": "GATE_FACT",
    "recorded manifest": "RECORD_STALE",
}
_OTHER_BYTES = (
    *("crlf", "cr", "mixed-line-ends", "utf-8-bom", "utf-16-powershell", "utf-16-big-endian"),
    *("no-final-newline", "blank-lines-around", "blank-lines-between", "trailing-spaces"),
    *("json-indented", "json-tab-indented", "json-compact", "json-reordered", "json-ascii-escaped"),
    "json-escaped-slashes",
)

REFUSED = (
    Refused(
        "windows-1252",
        _OWN_LINES | _DOCUMENTS,
        "Save it as UTF-8",
        "JSON and TOML are Unicode by specification, and a guess could change what is sealed or judged",
    ),
    Refused("cr", _OWN_LINES, "CR alone", "JSON Lines ends its lines with LF, and CR is white space in JSON"),
    Refused(
        "pandas-columns",
        # The one column of "derivations" holds lists of rows, which are read as they stand.
        {k.name: "FILE_FORMAT" for k in KINDS if _LINES | _ROWS in k.syntax and k.name != "derivations"},
        'orient="records"',
        "it could also be one row whose fields are objects, and it cannot be read as a stream",
    ),
    Refused(
        "total-row",
        {kind.name: "TOTAL_ROW" for kind in KINDS if kind.syntax & (_CSV | _TSV)},
        "looks like a total row",
        "an item may have that id, so the row is kept and counted, and a finding names it",
    ),
    Refused(
        "json-reordered",
        {"Inspect log": "FILE_FORMAT"},
        "as Inspect wrote it",
        "a log is read as a stream, so its header must come before its samples",
    ),
    *(
        Refused(
            form,
            {"recorded manifest": "RECORD_STALE"},
            "it is of the file's bytes",
            "a validation record holds the digest of its manifest's raw bytes",
        )
        for form in _OTHER_BYTES
    ),
)
