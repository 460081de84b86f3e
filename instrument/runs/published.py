"""The report on a two-attempt run record in the format that MSKazemi/idkmesh publishes."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any

from instrument.core import limits
from instrument.core.digests import digest_bytes
from instrument.core.documents import Document
from instrument.core.files import StrPath
from instrument.core.findings import Finding, Refusal
from instrument.core.schemas import schema
from instrument.core.sealed import RECORD, check_expected
from instrument.core.strict_json import describe, lenient_json
from instrument.runs.attempt_log import ATTEMPTS, AUTHORITY, HUMAN_DECISION
from instrument.runs.model import PREFIX

_EVIDENCE = {"accept_candidate": "supported", "reject_candidate": "rejected"}
_PARTS = ("result_manifest", "verification")
# Which of the two parts an attempt has, in each state.
_PRESENT = {
    "verified": (True, True),
    "verification_error": (True, False),
    "result_manifest_error": (False, False),
    "worker_error": (False, False),
}


def is_published(path: StrPath) -> bool:
    """Our own runs are folders, so any file but a folder's record is taken for a published one."""
    folder, name = os.path.split(path)
    return os.path.isfile(path) and not (name == RECORD and os.path.exists(os.path.join(folder, ATTEMPTS)))


def published_report(path: StrPath, expect: str | None = None) -> dict[str, Any]:
    document = Document.read(os.fspath(path), limits.SOURCE_BYTES, "RECORD_SHAPE")
    run = document.fields
    if faults := schema("published-run").findings(run) or list(_binding_faults(run)):
        raise Refusal.of(map(document.place, faults))
    digest = digest_bytes(lenient_json(run))
    check_expected(digest, expect, document.file)
    attempts = list(map(_attempt, run["attempts"]))
    summary = _summary(attempts)
    return {
        "schema_version": "0.1",
        "kind": "idkmesh-run-evidence-report",
        **{name: run[name] for name in ("run_id", "orchestrator_version", "verifier_policy_digest")},
        "work_unit": {name: run["work_unit"][name] for name in ("id", "version", "digest")},
        "source_run_kind": run["kind"],
        "source_run_digest": PREFIX + digest,
        "source_config_digest": run["config_digest"],
        "attempts": attempts,
        "summary": summary,
        "warnings": list(_warnings(summary, run.get("summary"))),
        "human_decision": dict(HUMAN_DECISION),
        "authority": dict(AUTHORITY),
    }


def _binding_faults(run: dict[str, Any]) -> Iterator[Finding]:
    ids = [attempt["attempt_id"] for attempt in run["attempts"]]
    for name, count in Counter(ids).items():
        if count > 1:
            yield Finding(
                "RUN_BINDING", f"{count} attempts have the id {describe(name)}", pointer=("attempts",)
            )
    counts_from_1 = all(each["order"] == number for number, each in enumerate(run["attempts"], 1))
    if run["attempt_order"] != ids or not counts_from_1:
        yield Finding(
            "RUN_BINDING", "the stated order is not that of the attempts", pointer=("attempt_order",)
        )
    for index, attempt in enumerate(run["attempts"]):
        manifest, verification = map(attempt.get, _PARTS)
        at = ("attempts", index)
        if (manifest is not None, verification is not None) != _PRESENT[attempt["state"]]:
            message = (
                f"the attempt's result manifest and verification do not fit the state {attempt['state']}"
            )
            yield Finding("RUN_BINDING", message, pointer=at)
        elif verification is not None:
            own = {
                "result_manifest_digest": manifest["digest"],
                "work_unit_digest": run["work_unit"]["digest"],
            }
            for name in own:
                if verification[name] != own[name]:
                    message = f"the verification's {name} is not the run's"
                    yield Finding("RUN_BINDING", message, pointer=(*at, "verification", name))


def _attempt(attempt: dict[str, Any]) -> dict[str, Any]:
    manifest, verification = map(attempt.get, _PARTS)
    row = {name: attempt.get(name) for name in ("attempt_id", "order", "worker_adapter", "state", "error")}
    row |= {"evidence_state": attempt["state"], "worker": None, "verifier": None}
    if manifest is not None:
        row["worker"] = {
            "id": manifest["worker_id"],
            "status": manifest["worker_status"],
            "result_manifest_id": manifest["id"],
            "result_manifest_digest": manifest["digest"],
        }
    if verification is not None:
        row["evidence_state"] = _EVIDENCE.get(verification["recommendation"], "inconclusive")
        row["verifier"] = {
            **{name: verification[name] for name in ("status", "recommendation", "checks")},
            "id": verification["verifier_id"],
            "verification_semantic_digest": verification["semantic_digest"],
        }
    return row


def _summary(attempts: list[dict[str, Any]]) -> dict[str, Any]:
    states = Counter(attempt["evidence_state"] for attempt in attempts)
    verdicts = {state: states[state] for state in ("supported", "rejected", "inconclusive")}
    errors = len(attempts) - sum(verdicts.values())
    recommendations = {attempt["verifier"]["recommendation"] for attempt in attempts if attempt["verifier"]}
    return verdicts | {
        "attempt_count": len(attempts),
        "control_errors": errors,
        "control_failure_present": errors > 0,
        "verification_disagreement": len(recommendations) > 1,
    }


def _warnings(summary: dict[str, Any], stated: object) -> Iterator[str]:
    yield "This report selects nothing. Its digests show that the record is consistent, not that it is right."
    if summary["verification_disagreement"]:
        yield "The verifier's recommendations differ between attempts, and a person must weigh them."
    if summary["control_failure_present"]:
        yield "Some attempts ended in an error. They are listed and counted with the rest."
    names = {
        "attempt_count": "attempt_count",
        "candidates_supported": "supported",
        "candidates_rejected": "rejected",
    }
    if isinstance(stated, dict) and any(
        stated.get(theirs) != summary[ours] for theirs, ours in names.items()
    ):
        yield "The record's own summary does not fit its attempts. The totals here are counted afresh."
