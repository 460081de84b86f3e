import gc
import json
import os
from dataclasses import dataclass

import pytest
from click.testing import CliRunner
from hypothesis import settings

from instrument.cli.main import main
from tests.support import SHARED, missing

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")
# An unexpected exception must fail a test, not pass for a coded refusal.
os.environ["INSTRUMENT_TRACEBACK"] = "1"
# No test can see whether bytes reached the disk, so this process does not wait. A bad descriptor still fails.
os.fsync = os.fstat
# Thousands of collected tests make each search for cycles slow, and it finds little.
gc.set_threshold(50_000)

# Workers take whole files in this order, so that none is left with a long one at the end.
SLOWEST = (
    "test_public_faults.py",
    "test_demo.py",
    "test_upgrades.py",
    "test_harnesses.py",
    "test_disable_rejections.py",
    "test_generation.py",
    "test_codes.py",
    "test_saved_files.py",
)


def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        ranks = {name: rank for rank, name in enumerate(SLOWEST)}
        items.sort(key=lambda item: ranks.get(item.path.name, len(ranks)))
    # Once the browser has started, its event loop runs in this thread, where no other can.
    browsing = {item.path for item in items if "browser" in item.fixturenames}
    items.sort(key=lambda item: item.path in browsing)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and yardsticks beside the checkout."""
    if not (SHARED / "data").is_dir():
        missing("the public data in ../shared")
    return SHARED


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli():
    """Run the command line in this process."""

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        return Run(result.exit_code, result.stdout, result.stderr)

    return run
