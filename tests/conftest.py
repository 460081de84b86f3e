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
