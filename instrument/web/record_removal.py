"""Remove a record, whole or not at all, and keep what its reviews have cost."""

import os
import secrets
import shutil
from contextlib import nullcontext, suppress
from pathlib import Path

from instrument.core.files import reason
from instrument.core.findings import Refusal
from instrument.core.outputs import exclusive
from instrument.hunts.reviews.ledger import Ledger

_REMOVED = ".removed-"


def remove_folder(folder: Path) -> None:
    """One rename takes it off the list. Its ledger stays in the hidden folder, where the budgets find it."""
    hidden = folder.with_name(f"{_REMOVED}{folder.name}-{secrets.token_hex(3)}")
    # A review sums the ledgers under this lock, and must not miss one that is being moved.
    with exclusive(folder.parent.parent) if _has_ledger(folder) else nullcontext():
        try:
            folder.rename(hidden)
        except FileNotFoundError:
            return
        except OSError as error:
            raise Refusal("OUTPUT_IO", f"cannot remove the record: {reason(error)}") from None
    # This also finishes any earlier removal that was cut short.
    for each in folder.parent.glob(f"{_REMOVED}*"):
        with suppress(OSError):
            _delete(each, Ledger.of_hunt(each).path if _has_ledger(each) else None)


def _has_ledger(folder: Path) -> bool:
    return os.path.lexists(Ledger.of_hunt(folder).path)


def _delete(path: Path, kept: Path | None) -> None:
    is_folder = path.is_dir() and not path.is_symlink()
    if kept and kept.is_relative_to(path):
        for child in path.iterdir() if is_folder else ():
            _delete(child, kept)
    elif is_folder:
        shutil.rmtree(path)
    else:
        path.unlink()
