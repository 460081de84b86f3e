"""The way back in for whoever holds the data folder."""

import secrets
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from instrument.core.files import StrPath
from instrument.core.findings import Refusal, clip
from instrument.web.people.accounts import DATABASE, Accounts


@dataclass(frozen=True)
class NewPassword:
    name: str
    password: str

    def to_json(self) -> dict[str, Any]:
        return {"status": "done", "name": self.name, "password": self.password}


def reset_first_admin(data: StrPath) -> NewPassword:
    """Also ends that admin's sign-ins. The server may be running."""
    file = Path(data) / DATABASE
    try:
        accounts = Accounts(file) if file.is_file() else None
    except (OSError, sqlite3.Error) as error:
        raise Refusal("WEB_START", f"cannot use it: {clip(str(error), 200)}", file=str(file)) from None
    admin = accounts.first_admin() if accounts else None
    if not (accounts and admin):
        message = "this folder has no admin; `instrument serve` prints a link that creates one"
        raise Refusal("WEB_START", message, file=str(data))
    password = secrets.token_urlsafe(15)
    accounts.set_password(admin, password)
    return NewPassword(admin.name, password)
