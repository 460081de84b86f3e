"""Terminal views of `bank stats` and `bank prompts`."""

import os
import shlex
from typing import TYPE_CHECKING

from instrument.core.findings import counted
from instrument.pages.terminal import finding_lines, plain, styled, table_lines

if TYPE_CHECKING:
    from instrument.banks.prompting import Prompts
    from instrument.banks.stats import Stats

_SHORTCUTS = {
    "commonest_key": "always the commonest key",
    "last_1": "the last statement alone",
    "last_2": "the last two statements alone",
    "last_3": "the last three statements alone",
}


def stats_lines(stats: "Stats") -> list[str]:
    keys = [(key, f"{count:,}", f"{count / stats.count:.1%}") for key, count in list(stats.keys.items())[:10]]
    mean = sum(length * items for length, items in stats.steps.items()) / stats.count
    scores = [(_SHORTCUTS[name], f"{score:.1%}") for name, score in stats.shortcuts.items()]
    chance = [] if stats.chance is None else [("chance", f"{stats.chance:.1%}")]
    return [
        *finding_lines(stats.findings),
        (
            f"{counted(stats.count, 'item')} of {stats.language}, with "
            f"{counted(stats.distinct_keys, 'distinct key')}"
        ),
        f"steps: {min(stats.steps):,} to {max(stats.steps):,}, mean {mean:,.1f}",
        "operations: "
        + (", ".join(f"{name} {count:,}" for name, count in stats.operations.items()) or "none"),
        "",
        *table_lines(("key", "items", "share"), keys),
        "",
        *table_lines(("shortcut", "score"), chance + scores),
        *(["The vocabulary is open, so a blind guess has no fixed chance."] if stats.chance is None else []),
    ]


def prompts_lines(prompts: "Prompts") -> list[str]:
    what = f"{counted(prompts.count, 'checked prompt')} in {plain(' and '.join(prompts.files))}"
    lines = [*finding_lines(prompts.findings), f"{styled('written', 'good')}: {what}"]
    if prompts.task:
        folder = plain(shlex.quote(os.path.dirname(prompts.files[0]) or "."))
        lines.append(
            f"lm_eval --model ... --include_path {folder} --tasks "
            f"{prompts.task} --log_samples --output_path logs"
        )
    return lines
