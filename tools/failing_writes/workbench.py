"""What the workbench writes, through the classes that its routes call.

SQLite writes from C, so only the limit on a file's size fails it, or kills it in the middle of a commit.
"""

import io
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

from instrument.web.record_labels import Labels
from tools.failing_writes.trials import Case, Tree

_DATA, _DATABASE = Path("data"), "data/workbench.sqlite3"
_EXTRA = ("fastapi", "uvicorn", "itsdangerous", "argon2", "python_multipart")


def _app() -> Any:
    from argon2 import PasswordHasher

    from instrument.web.app import create_app

    cheap = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    with patch("instrument.web.people.accounts.PasswordHasher", return_value=cheap):
        return create_app(_DATA).state


def _add_organization() -> None:
    accounts = _app().accounts
    name = f"number {len(accounts.organizations())}"
    accounts.add_organization(name, name, "a long enough password")


def _rows_kept(old: Tree, now: Tree) -> bool:
    """An organization and its admin come together or not at all, and the first is still there."""
    with closing(sqlite3.connect(_DATABASE)) as database:
        sound = database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        names = [
            database.execute(f"SELECT name FROM {table} ORDER BY id").fetchall()
            for table in ("organizations", "members")
        ]
    return sound and names[0] == names[1] and names[0][:1] == [("number 0",)]


def _starts(old: Tree, now: Tree) -> bool:
    return not os.path.exists(_DATABASE) or bool(_app().accounts.cookie_key)


def _upload(kind: str) -> None:
    from instrument.web.people.accounts import Member
    from instrument.web.runs.grading import GradingOptions, GradingUploads, grade
    from instrument.web.uploaded.receiving import receive
    from instrument.web.uploads import staged
    from instrument.web.workbench import Workbench

    bench, member = Workbench(_DATA), Member(1, "member", 1, "one", "operator", platform=False)
    keys = "keys.csv", io.BytesIO(b"id,expression,key\na,1+1,2\n")
    if kind == "audit":
        with staged(bench, member, kind) as (folder, _):
            receive(folder, kind, {"data": [keys]}, {})
    else:
        responses = "r.jsonl", io.BytesIO(b'{"id": "a", "response": "2"}\n')
        grade(bench, member, GradingUploads(keys, [responses], None), GradingOptions(), {}, after_files=True)


def _records_open(old: Tree, now: Tree) -> bool:
    from instrument.web.record_store import Records

    records = Records(_DATA)
    return old.items() <= now.items() and all(records.open(1, name) for name in records.names(1))


def _uploading(kind: str) -> Case:
    return Case(
        f"workbench, {kind} upload",
        lambda: _upload(kind),
        lambda: _upload(kind),
        sound=_records_open,
        prints=False,
        needs=_EXTRA,
    )


def _rename(title: str) -> None:
    Labels(_DATA / "labels").rename(_DATA / "organizations" / "1" / "run", title)


WORKBENCH = (
    Case("workbench, first start", lambda: None, _app, sound=_starts, prints=False, needs=_EXTRA),
    Case(
        "workbench, database",
        _add_organization,
        _add_organization,
        sound=_rows_kept,
        prints=False,
        needs=_EXTRA,
    ),
    _uploading("audit"),
    _uploading("run"),
    Case("workbench, renaming", lambda: _rename("old"), lambda: _rename("new"), prints=False),
)
