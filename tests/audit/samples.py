"""Small data sets for the audit's tests."""

import json

RIGHT = {"id": "right", "expression": "6 * 7", "answer": 42}
WRONG = {"id": "wrong", "expression": "2 + 3 * 4", "answer": 20}
REVIEW = {"id": "review", "expression": "7 / 2", "answer": 3}
UNCHECKED = {"id": "unchecked", "expression": "8", "answer": 8}
EACH = [RIGHT, WRONG, REVIEW, UNCHECKED]


def data_set(folder, rows, name="rows.jsonl"):
    (folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return folder / name


def verdicts(audit):
    return {row.id: row.outcome for row in audit.rows}


def places(audit):
    return [(finding.code, finding.severity, finding.item_id, finding.line) for finding in audit.findings]
