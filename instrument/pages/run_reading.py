"""How a run's files were read, in words."""

from collections.abc import Mapping
from typing import Any

_ROLES = {
    "id": "id",
    "key": "key",
    "options": "options",
    "response": "response",
    "worker": "model",
    "attempt": "attempt",
}


def roles_text(form: str, fields: Mapping[str, str]) -> str:
    said = [f"{word} from `{fields[role]}`" for role, word in _ROLES.items() if role in fields]
    if form in ("keys", "rows") and "id" not in fields:
        said.insert(0, "id by position")
    return f": {', '.join(said)}" if said else ""


def how_read(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each file's name with how it was read, and then the rules. Older runs stored less of this."""
    forms, files = options["responses"], options.get("files", {})
    keys = f"keys, in the layout {options['bank']['format']}"
    if "bank_fields" in options:
        keys += roles_text("keys", options["bank_fields"])
    read = [(files.get("bank", "Keys"), keys)] if files.get("bank", True) else []
    names, fields = files.get("responses", ["Responses"] * len(forms)), options.get("fields")
    for number, (name, form) in enumerate(zip(names, forms, strict=False)):
        roles = roles_text(form, fields[number]) if fields and number < len(fields) else ""
        holds = "responses" if files.get("bank", True) else "keys and responses"
        read.append((name, f"{holds}, as {form}{roles}"))
    return [*read, ("Rules", _rules(options))]


def _rules(options: Mapping[str, Any]) -> str:
    edition = options.get("rules", "1").removeprefix("instrument.grading.v")
    said = [
        f"edition {edition}",
        f"every key is of the kind {options['kind']}" if "kind" in options else "",
        f"tolerance {options['tolerance']}" if "tolerance" in options else "",
        "only a marked answer counts" if options.get("require_marker") else "",
    ]
    return "; ".join(filter(None, said))
