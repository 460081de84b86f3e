"""The figures of a run, counted afresh from its attempts once it has passed its checks."""

import re
from typing import Any

from instrument.core.findings import Refusal, clip
from instrument.core.strict_json import describe
from instrument.gate.setup import Fact
from instrument.runs.run_report import RunReport
from instrument.runs.slices import Slices, slices_by
from instrument.runs.stored_run import open_run

# Takes `pass_at.8` and `/workers/a/pass_at/8`.
_PASS_AT = re.compile(r"pass_at[./]([1-9][0-9]{0,8})\Z")


class Runs:
    """Each run is opened once, however many facts name it."""

    def __init__(self) -> None:
        self._reports: dict[str, RunReport] = {}
        self._slices: dict[tuple[str, str], Slices] = {}
        self._overviews: dict[str, dict[str, Any]] = {}

    def figures(self, folder: str, fact: Fact) -> Any:
        """The part of the run's report in which the fact's field is looked up."""
        if folder not in self._reports:
            report = RunReport(open_run(folder))
            self._reports[folder], self._overviews[folder] = report, report.overview()
        report, overview = self._reports[folder], self._overviews[folder]
        if k := _PASS_AT.search(fact.field or ""):
            for name, worker in overview["workers"].items():
                if k[1] not in worker["pass_at"]:
                    worker["pass_at"][k[1]] = report.pass_rate(name, int(k[1]))
        if fact.model is None:
            return overview
        models = dict(report.run.tally.known_workers())
        if fact.model not in models:
            message = f"the run has no model {describe(fact.model)}; it has {clip(', '.join(models), 300)}"
            raise Refusal("GATE_FACT", f"{fact.name}: {message}")
        return self._slice(folder, fact, fact.model) if fact.where else overview["workers"][fact.model]

    def _slice(self, folder: str, fact: Fact, model: str) -> dict[str, Any]:
        if len(fact.where) > 1:
            raise Refusal("GATE_FACT", f"{fact.name}: a run is sliced by one field, and `where` has several")
        ((field, value),) = fact.where.items()
        if (folder, field) not in self._slices:
            self._slices[folder, field] = slices_by(self._reports[folder].run, field)
        for part in self._slices[folder, field].workers[model]:
            if part["value"] == str(value):
                return part
        raise Refusal("GATE_FACT", f"{fact.name}: no item has {describe(value)} for {describe(field)}")
