"""Organizations, members and their credentials: all that the workbench keeps in its database."""

import os
import re
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from instrument.core import limits
from instrument.core.digests import digest_bytes
from instrument.core.findings import Finding, Refusal
from instrument.web.forms import in_field

DATABASE = "workbench.sqlite3"
ROLES = ("viewer", "operator", "admin")
SESSION_SECONDS = 12 * 3600
_TOKEN_SECONDS = 90 * 24 * 3600
# The database's version is the number of these that it has had. A change is a new entry, never an edit.
_MIGRATIONS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE organizations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,
        review_budget INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE members (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        password TEXT NOT NULL, organization INTEGER NOT NULL REFERENCES organizations,
        role TEXT NOT NULL, platform INTEGER NOT NULL
    );
    CREATE TABLE credentials (
        digest TEXT PRIMARY KEY, member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
        kind TEXT NOT NULL, expires INTEGER NOT NULL
    );
    """,
)
_MEMBERS = (
    "SELECT m.id, m.name, m.organization, o.name, m.role, m.platform FROM members "
    "m JOIN organizations o ON o.id = m.organization"
)


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    organization: int
    organization_name: str
    role: str
    platform: bool
    """The first admin, who alone adds organizations and sets their budgets."""

    def is_at_least(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


class Accounts:
    def __init__(self, file: Path) -> None:
        self._file, self._hasher = file, PasswordHasher()
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
        with self._connected() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > len(_MIGRATIONS):
                raise Refusal("SCHEMA_VERSION", "the database is of a later release", file=str(file))
            for number, script in enumerate(_MIGRATIONS[version:], version + 1):
                database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
            database.execute(
                "INSERT OR IGNORE INTO settings VALUES ('cookie_key', ?)", (secrets.token_hex(32),)
            )
            self.cookie_key: str = database.execute(
                "SELECT value FROM settings WHERE name = 'cookie_key'"
            ).fetchone()[0]
        self._decoy = self._hasher.hash(secrets.token_hex(16))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._file, timeout=30)) as database, database:
            database.execute("PRAGMA foreign_keys = ON")
            yield database

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._connected() as database:
                yield database
        except sqlite3.OperationalError as error:
            raise Refusal("OUTPUT_IO", f"cannot use the database: {error}") from None
        except sqlite3.IntegrityError as error:
            field = "organization" if "organizations.name" in str(error) else "name"
            raise _faulty(field, "that name is taken") from None

    def first_admin(self) -> Member | None:
        with self._database() as database:
            row = database.execute(f"{_MEMBERS} WHERE m.platform").fetchone()
        return Member(*row) if row else None

    def has_admin(self) -> bool:
        return self.first_admin() is not None

    def add_organization(self, name: str, admin: str, password: str, *, platform: bool = False) -> None:
        name = _name(name, "organization")
        row = _name(admin, "name"), self._hash(password)
        with self._database() as database:
            organization = database.execute("INSERT INTO organizations (name) VALUES (?)", (name,)).lastrowid
            database.execute(
                "INSERT INTO members VALUES (NULL, ?, ?, ?, 'admin', ?)", (*row, organization, platform)
            )

    def add_member(self, organization: int, name: str, password: str, role: str) -> None:
        row = _name(name, "name"), self._hash(password), organization, _role(role)
        with self._database() as database:
            database.execute("INSERT INTO members VALUES (NULL, ?, ?, ?, ?, 0)", row)

    def set_role(self, member: Member, role: str) -> None:
        with self._database() as database:
            database.execute("UPDATE members SET role = ? WHERE id = ?", (_role(role), member.id))

    def set_password(self, member: Member, password: str, *, keeping: str = "") -> None:
        """Ends each of the member's sessions but the one whose secret is `keeping`."""
        hashed = self._hash(password)
        with self._database() as database:
            database.execute("UPDATE members SET password = ? WHERE id = ?", (hashed, member.id))
            database.execute(
                "DELETE FROM credentials WHERE member = ? AND kind = 'session' AND digest != ?",
                (member.id, _digest(keeping)),
            )

    def remove_member(self, member: Member) -> None:
        with self._database() as database:
            database.execute("DELETE FROM members WHERE id = ?", (member.id,))

    def members(self, organization: int) -> list[Member]:
        with self._database() as database:
            return [Member(*row) for row in database.execute(f"{_MEMBERS} WHERE o.id = ?", (organization,))]

    def organizations(self) -> dict[int, tuple[str, int]]:
        """Each one's name and review budget, in millionths."""
        with self._database() as database:
            return {
                row[0]: row[1:]
                for row in database.execute("SELECT id, name, review_budget FROM organizations")
            }

    def set_budget(self, organization: int, micro_units: int) -> None:
        with self._database() as database:
            database.execute(
                "UPDATE organizations SET review_budget = ? WHERE id = ?", (micro_units, organization)
            )

    def sign_in(self, name: str, password: str) -> str | None:
        """A new session's secret. An unknown name takes as long as a wrong password."""
        with self._database() as database:
            row = database.execute(
                "SELECT id, password FROM members WHERE name = ?", (name.strip(),)
            ).fetchone()
        with suppress(VerificationError):
            if self._hasher.verify(row[1] if row else self._decoy, password) and row:
                return self.issue(row[0], "session")
        return None

    def issue(self, member: int, kind: str) -> str:
        """A new secret, of which only the digest is kept. A member has one API token at a time."""
        secret, now = secrets.token_urlsafe(32), int(time.time())
        expires = now + (SESSION_SECONDS if kind == "session" else _TOKEN_SECONDS)
        with self._database() as database:
            replaced = "expires < ? OR (member = ? AND kind = 'token' AND kind = ?)"
            database.execute(f"DELETE FROM credentials WHERE {replaced}", (now, member, kind))
            database.execute(
                "INSERT INTO credentials VALUES (?, ?, ?, ?)", (_digest(secret), member, kind, expires)
            )
        return secret

    def revoke(self, secret: str) -> None:
        with self._database() as database:
            database.execute("DELETE FROM credentials WHERE digest = ?", (_digest(secret),))

    def holder(self, secret: str, kind: str) -> Member | None:
        query = (
            f"{_MEMBERS} JOIN credentials c ON c.member = m.id WHERE c.digest "
            "= ? AND c.kind = ? AND c.expires > ?"
        )
        with self._database() as database:
            row = database.execute(query, (_digest(secret), kind, time.time())).fetchone()
        return Member(*row) if row else None

    def _hash(self, password: str) -> str:
        least, most = limits.SHORTEST_PASSWORD, limits.LONGEST_PASSWORD
        if not least <= len(password) <= most:
            raise _faulty("password", f"a password has {least} to {most:,} characters")
        return self._hasher.hash(password)


def _faulty(field: str, message: str) -> Refusal:
    return in_field(field, [Finding("WEB_REQUEST", message)])


def _role(text: str) -> str:
    if text not in ROLES:
        raise _faulty("role", "a role is viewer, operator or admin")
    return text


def _name(text: str, field: str) -> str:
    if len(text.strip()) > limits.ACCOUNT_NAME_CHARACTERS or not re.fullmatch(r"\w[\w .@+-]*", text.strip()):
        message = (
            f"a name has up to {limits.ACCOUNT_NAME_CHARACTERS} letters, digits, spaces or any of . @ + - _"
        )
        raise _faulty(field, message)
    return text.strip()


def _digest(secret: str) -> str:
    return digest_bytes(secret.encode(errors="replace"))
