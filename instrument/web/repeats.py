"""An action that is sent twice, by a double click or a reload, is done once."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import Future

from fastapi import Response

from instrument.core.findings import Refusal

_REMEMBERED = 1000
Outcome = Response | Refusal


class Repeats:
    def __init__(self) -> None:
        self._outcomes: OrderedDict[Hashable, Future[Outcome]] = OrderedDict()
        self._lock = threading.Lock()

    async def once(self, key: Hashable, act: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """A repeat waits for the first outcome. A refusal counts, since a failed review may be paid for."""
        mine = Future[Outcome]()
        with self._lock:
            first = self._outcomes.setdefault(key, mine)
            if len(self._outcomes) > _REMEMBERED:
                self._outcomes.popitem(last=False)
        if first is mine:
            await self._settle(key, mine, act)
        outcome = await asyncio.shield(asyncio.wrap_future(first))
        if isinstance(outcome, Refusal):
            return outcome
        return Response(outcome.body, outcome.status_code, outcome.headers)

    async def _settle(
        self, key: Hashable, future: Future[Outcome], act: Callable[[], Awaitable[Outcome]]
    ) -> None:
        try:
            outcome = await act()
        except BaseException as error:
            self._forget(key)
            future.set_exception(error)
            raise
        if isinstance(outcome, Refusal) and outcome.code == "WEB_BUSY":
            self._forget(key)
        future.set_result(outcome)

    def _forget(self, key: Hashable) -> None:
        with self._lock:
            self._outcomes.pop(key, None)
