"""A pytest plugin for the baseline: which sites each test reaches, and how long it takes."""

import json
import os
import time
from collections.abc import Generator
from pathlib import Path

import pytest

from tools.disable_rejections import switch
from tools.disable_rejections.names import REACHED, RECORD


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A browser does not start under the cap on a fork's memory."""
    items[:] = [item for item in items if "browser" not in getattr(item, "fixturenames", ())]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    log = Path(os.environ[REACHED])
    log.write_bytes(b"")
    switch.start_test()
    start = time.perf_counter()
    result = yield
    row = [time.perf_counter() - start, item.nodeid, sorted(set(log.read_text("utf-8").splitlines()))]
    with open(os.environ[RECORD], "a", encoding="utf-8") as record:
        print(json.dumps(row), file=record)
    return result
