"""What every route works with: the records, and the slots for long jobs."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from instrument.web.record_store import Records
from instrument.web.record_summaries import Summaries
from instrument.web.slots import Slots


class Workbench:
    def __init__(self, data: Path) -> None:
        self.records, self.slots = Records(data), Slots()
        self.summaries = Summaries(self.records, data / "summaries")


def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench = Annotated[Workbench, Depends(_workbench)]
