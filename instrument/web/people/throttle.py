"""The bound on attempts to sign in."""

import threading
import time
from collections import defaultdict, deque

from instrument.core import limits
from instrument.core.findings import Refusal


class Throttle:
    """Sign-in attempts are counted before they are checked, so that many at once gain nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)

    def attempt(self, name: str, address: str) -> None:
        now = time.monotonic()
        allowed = {
            ("name", name.strip().casefold()): limits.SIGN_IN_ATTEMPTS,
            ("from", address): 10 * limits.SIGN_IN_ATTEMPTS,
        }
        with self._lock:
            for key, times in list(self._recent.items()):
                while times and times[0] < now - 300:
                    times.popleft()
                if not times:
                    del self._recent[key]
            if any(len(self._recent.get(key, ())) >= most for key, most in allowed.items()):
                raise Refusal("WEB_BUSY", "too many attempts to sign in; wait five minutes")
            for key in allowed:
                self._recent[key].append(now)

    def succeeded(self, name: str, address: str) -> None:
        with self._lock:
            self._recent.pop(("name", name.strip().casefold()), None)
            if times := self._recent.get(("from", address)):
                times.pop()
