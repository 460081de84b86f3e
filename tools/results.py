"""The saved results of these tools, which `validation/results.toml` holds the docs to."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

FOLDER = Path(__file__).resolve().parent.parent / "validation" / "results"
FORMAT = "instrument.result.v1"

save_option = click.option("--save", is_flag=True, help="Save the result in validation/results/.")


def save_result(tool: str, figures: Mapping[str, object]) -> None:
    FOLDER.mkdir(exist_ok=True)
    text = json.dumps({"schema": FORMAT, **figures}, indent=2)
    (FOLDER / f"{tool}.json").write_text(f"{text}\n", encoding="utf-8")
