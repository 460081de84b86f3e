"""The switch that the copy's sites consult. The product never imports this module; its copy does.

Its state is in the environment, so that it holds in the processes that a test starts.
"""

import builtins
import json
import os
from collections.abc import Callable
from typing import Any

from tools.disable_rejections.names import DISABLED, REACHED

_disabled = os.environ.get(DISABLED)
_log = os.open(os.environ.get(REACHED, os.devnull), os.O_WRONLY | os.O_APPEND)
_logged: set[str] = set()
_schemas: list[tuple[Any, str]] = []


def enabled(key: str) -> bool:
    if key not in _logged:
        _logged.add(key)
        os.write(_log, f"{key}\n".encode())
    return key != _disabled


def start_test() -> None:
    _logged.clear()


def disable(key: str) -> None:
    global _disabled
    _disabled = os.environ[DISABLED] = key
    # Collecting the tests has loaded some schemas already.
    for schema, name in list(_schemas):
        vars(schema).clear()
        schema.__init__(name)


def switch_schemas(module: dict[str, Any]) -> None:
    """Make `instrument.core.schemas` drop the disabled keyword, and log the keywords that reject."""
    read: Callable[[str], str] = module["grammar_text"]
    schema = module["Schema"]
    load, explain = schema.__init__, schema._finding

    def tracked(self: Any, name: str) -> None:
        _schemas.append((self, name))
        load(self, name)

    def logged(self: Any, error: Any) -> Any:
        _log_keywords(error)
        return explain(self, error)

    module["grammar_text"] = lambda name: json.dumps(json.loads(read(name), object_hook=_without_disabled))
    schema.__init__, schema._finding = tracked, logged


def _without_disabled(node: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in node.items() if f"{node.get('x-site')}/{name}" != _disabled}


def _log_keywords(error: Any) -> None:
    enabled(f"{error.schema.get('x-site')}/{error.validator}")
    for each in error.context:
        _log_keywords(each)


vars(builtins)["__rejection_enabled__"] = enabled
