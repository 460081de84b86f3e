"""Validation records of the layers above the verifier. Each has a folder of fixtures of its own name."""

import os
from typing import Any

from instrument.banks.pins import running_runtime
from instrument.core import limits
from instrument.core.digests import digest_bytes
from instrument.core.files import read_bounded
from instrument.core.findings import Finding, Refusal

LAYERS = ("runs",)


def layer_record(fixtures: str) -> dict[str, Any]:
    """Run the layer's self-check, and refuse if any part of it fails."""
    from instrument.runs.ledger import grader_digest
    from instrument.runs.self_check import FIXTURES, check_runs

    read = {
        name: read_bounded(os.path.join(fixtures, name), limits.SOURCE_BYTES, "SOURCE_IO", "SOURCE_SIZE")
        for name in FIXTURES
    }
    checks = check_runs(fixtures)
    if failures := [
        Finding("SELF_CHECK_FAILED", f"{name} must give {expected}, but gave {observed}", file=fixtures)
        for name, expected, observed in checks
        if observed != expected
    ]:
        raise Refusal.of(failures)
    return {
        "status": "accepted",
        "layer": os.path.basename(fixtures),
        "code_sha256": grader_digest(),
        "runtime": running_runtime(),
        "pinned_runtime_version": running_runtime(exact=False)["version"],
        "fixtures_sha256": {name: digest_bytes(data.replace(b"\r\n", b"\n")) for name, data in read.items()},
        "checks": [
            {"case": name, "expected": expected, "observed": observed, "passed": observed == expected}
            for name, expected, observed in checks
        ],
    }
