"""What an action hands to the page after its redirect, and that belongs in no address, cookie or file."""

import secrets
import threading
from collections import OrderedDict, defaultdict
from typing import Any

_KEPT_FOR_A_MEMBER = 20


class Mementos:
    """Each member's latest few, in memory only."""

    def __init__(self) -> None:
        self._kept: defaultdict[int, OrderedDict[str, Any]] = defaultdict(OrderedDict)
        self._lock = threading.Lock()

    def keep(self, member: int, value: Any) -> str:
        token = secrets.token_urlsafe(9)
        with self._lock:
            own = self._kept[member]
            own[token] = value
            if len(own) > _KEPT_FOR_A_MEMBER:
                own.popitem(last=False)
        return token

    def get(self, member: int, token: str) -> Any:
        with self._lock:
            return self._kept[member].get(token)
