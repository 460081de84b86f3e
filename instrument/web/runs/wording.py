"""The library's messages name flags of the command line. The workbench has fields instead."""

import re
from collections.abc import Mapping

LABELS = {
    "response_field": "Response field",
    "response_id_field": "Id field of the responses",
    "key_field": "Key field",
    "id_field": "Id field of the keys",
    "key_form": "Form of the keys",
    "by": "Slice by",
    "worker": "Model name",
    "worker_from_file": "Name every model after its file",
    "kind": "Kind of answer",
    "tolerance": "Tolerance",
    "require_marker": "Count only a marked answer",
    "rules": "Edition of the rules",
}
ON_PAGES = {name: f"“{label}”" for name, label in LABELS.items()}
IN_API = {name: f"`{name}`" for name in LABELS}
_FLAG = re.compile(rf"(?<=\s)--({'|'.join(LABELS).replace('_', '-')})(?![\w-])")
# Takes ", as in `instrument grade BANK RESPONSES --out RUN`".
_COMMAND = re.compile(r", (?:as in|with) `instrument grade [A-Z ]+ --out RUN`|; `report --data DATA` .*")


def reworded(message: str, names: Mapping[str, str] = ON_PAGES) -> str:
    message = _COMMAND.sub("", message).replace("give the keys first", "upload keys and responses apart")
    return _FLAG.sub(lambda flag: names[flag[1].replace("-", "_")], message)


def field_named_in(message: str) -> str | None:
    flag = _FLAG.search(message)
    return flag[1].replace("-", "_") if flag else None
