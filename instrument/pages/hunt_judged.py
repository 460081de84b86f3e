"""`hunt judge` on a terminal."""

from collections import Counter

from instrument.hunts.transcripts.judging import Judgement
from instrument.pages.terminal import counted, finding_lines, styled


def judgement_lines(judgement: Judgement) -> list[str]:
    counts = Counter(each.judged.outcome.value for each in judgement.transcripts)
    tally = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in ("passed", "failed", "error"))
    label = styled(judgement.status, "good" if judgement.status == "passed" else "error")
    return [
        *finding_lines(judgement.findings),
        f"{label}: {counted(len(judgement.transcripts), 'transcript')}: {tally}.",
        "The evidence is imported, not observed: it is only as true as the files are.",
    ]
