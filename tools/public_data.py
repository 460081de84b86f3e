"""Audit, grade and judge the public data in ../shared/data, with no flags, and print the counts.

--save also writes docs/public-findings.md.
"""

import json
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click

import instrument
from instrument.audit.results import Audit
from tools import math_answers
from tools.public_findings import findings_page
from tools.results import DATA, save_option, save_result

PAGE = Path(__file__).resolve().parent.parent / "docs" / "public-findings.md"


class _Set(NamedTuple):
    title: str
    file: str
    against: tuple[str, ...] = ()

    @property
    def arguments(self) -> str:
        return " --against ".join((self.file, *self.against))


_AUDITED = {
    "svamp": _Set("SVAMP", "svamp/SVAMP.json"),
    "bbh": _Set("BIG-Bench Hard, multistep arithmetic", "bbh/multistep_arithmetic_two.json"),
    "reasoning_gym": _Set("reasoning-gym", "reasoning-gym/basic_arithmetic.csv"),
    "gsm8k": _Set("GSM8K", "gsm8k/test.jsonl"),
    "cruxeval": _Set("CRUXEval", "cruxeval/cruxeval.jsonl"),
    "humaneval": _Set("HumanEval", "humaneval/HumanEval.jsonl.gz"),
    "gsm_hard": _Set("GSM-Hard", "gsm-hard/gsmhardv2.jsonl"),
    "tat_qa": _Set("TAT-QA", "tat-qa/tatqa_dataset_dev.json"),
    "finqa": _Set("FinQA", "finqa/test_500.json"),
    "mistake": _Set("BIG-Bench Mistake", "big-bench-mistake/multistep_arithmetic.jsonl"),
    "mawps": _Set("MAWPS, against its training set", "mawps/testset.json", ("mawps/trainset.json",)),
    "mgsm": _Set("MGSM, German", "mgsm/mgsm_de.tsv"),
    "aqua": _Set("AQuA", "aqua/test.json"),
    "ruin_names": _Set("BIG-Bench Hard, ruin names", "bbh/ruin_names.json"),
    "causal": _Set("BIG-Bench Hard, causal judgement", "bbh/causal_judgement.json"),
    "mmlu_pro": _Set("MMLU-Pro", "mmlu-pro/model_outputs_gemini-1.5-pro-002_5shots.zip"),
    "olympiad": _Set("OlympiadBench", "qwen-math/olympiadbench.jsonl"),
}
_GRADED = ("gsm8k", "bbh", "cruxeval")


def figures() -> dict[str, Any]:
    return {
        "audits": {name: _counts(audit_of(name)) for name, each in _AUDITED.items()},
        "scores": {name: _graded(DATA / _AUDITED[name].file) for name in _GRADED},
        "answers": math_answers.figures(),
        "agentdojo": _judged(DATA / "agentdojo"),
    }


def page() -> str:
    return findings_page({each.title: (each.arguments, audit_of(name)) for name, each in _AUDITED.items()})


@cache
def audit_of(name: str) -> Audit:
    data_set = _AUDITED[name]
    return instrument.audit_keys(DATA / data_set.file, against=[DATA / each for each in data_set.against])


def _counts(audit: Audit) -> dict[str, int]:
    tests = {"tests": sum(audit.pairs.values()), "literal": audit.pairs["literal"]} if audit.pairs else {}
    return {
        "items": audit.items,
        **{outcome.value: count for outcome, count in audit.counts.items()},
        **tests,
    }


def _graded(bank: Path) -> dict[str, Any]:
    responses = bank.with_name("responses.jsonl")
    labelled = sum("correct" in json.loads(line) for line in responses.read_bytes().splitlines())
    with tempfile.TemporaryDirectory() as folder:
        summary = instrument.grade(bank, responses, Path(folder, "run")).summary
    workers = [{name: row[name] for name in ("supported", "pass_at")} for row in summary["workers"].values()]
    agreed = labelled - summary["harness_differs"]
    return {"items": summary["items"], "labels": labelled, "agreed": agreed, "workers": workers}


def _judged(folder: Path) -> dict[str, int]:
    files = sorted((folder / "transcripts").iterdir())
    attacked = [json.loads(file.read_bytes())["security"] for file in files]
    outcomes = [each.judged.outcome for each in instrument.judge(folder / "rules.json", files).transcripts]
    labels = ("failed" if each else "passed" for each in attacked)
    return {"labels": len(files), "agreed": sum(a == b for a, b in zip(outcomes, labels, strict=True))}


@click.command(help=__doc__)
@save_option
def main(save: bool) -> None:
    if not DATA.is_dir():
        raise click.ClickException("this needs the public data in ../shared/data")
    found = figures()
    click.echo(json.dumps(found, indent=2))
    if save:
        save_result("public_data", found)
        PAGE.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
