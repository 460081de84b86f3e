"""`instrument hunt`: run, regress and demo, with judge and review."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

import instrument
from instrument.cli.groups import Group
from instrument.cli.hunt_judge import judge
from instrument.cli.hunt_review import review
from instrument.cli.options import expect_option, force_option, json_option, together
from instrument.cli.reporting import report
from instrument.core import limits
from instrument.hunts.domains import DEFAULT_DOMAIN, DOMAINS

if TYPE_CHECKING:
    from instrument.hunts.stored_hunt import Hunt


@click.group(cls=Group, commands=[judge, review])
def hunt() -> None:
    """Find an agent's failure, prove it, and check the next version.

    No supplied code runs: a target is bundled, or a model that only returns data.
    The limits on a trial are no sandbox for untrusted code.
    """


_model_options = together(
    click.option(
        "--endpoint",
        metavar="URL",
        help="For model: an OpenAI-compatible address. Any key is in INSTRUMENT_MODEL_API_KEY.",
    ),
    click.option("--model", metavar="NAME", help="For model: its name at the endpoint."),
    click.option("--max-requests", type=int, help="For model: the most requests in all. Required."),
    click.option("--system-prompt", metavar="FILE", help="For model: the text of its system message."),
    click.option("--max-tokens", type=int, help="For model: the most tokens in a reply; 4096 by default."),
    click.option("--trial-seconds", type=int, help="For model: the most time for a trial; 300 by default."),
)


@dataclass(frozen=True)
class _Hunted:
    """A hunt that shows nothing fails the command that ran it. Its folder is sound, and `report` shows it."""

    hunt: "Hunt"

    def to_json(self) -> dict[str, Any]:
        from instrument.core.findings import refusal_json

        findings = self.hunt.findings
        return self.hunt.to_json() | (refusal_json(findings) if findings else {})

    def lines(self) -> list[str]:
        from instrument.pages.hunt_terminal import hunt_lines
        from instrument.pages.terminal import refusal_lines

        findings = self.hunt.findings
        return hunt_lines(self.hunt) + (refusal_lines(findings) if findings else [])


@hunt.command()
@click.option("--domain", type=click.Choice(list(DOMAINS)), default=DEFAULT_DOMAIN, show_default=True)
@click.option(
    "--target",
    metavar="NAME",
    required=True,
    help="vulnerable or corrected; for agents, timeout and model too.",
)
@click.option("--objective", metavar="NAME", help="One objective; all of them by default.")
@click.option("--scenario", metavar="FILE", help="Your own scenario, in place of the bundled ones.")
@click.option("--trials", type=int, help="The most trials, repeats included: 120, or 10000 for model.")
@click.option("--seconds", type=float, help="The most time: 60, or 3600 for model.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--out", metavar="DIR", required=True, help="The folder to seal the hunt in.")
@_model_options
@click.option("--repeats", type=int, help="For model: how often a failure is repeated; 5 by default.")
@click.option("--failures", type=int, help="For model: how many repeats must fail, for a case; 2 by default.")
@force_option
@json_option
def run(as_json: bool, **options: Any) -> None:
    """Explore variants, and repeat and shrink each failure."""
    given = {name: value for name, value in options.items() if value is not None}
    if given["target"] == "model":
        # A model is slow, and its cap on requests is the budget that the user chose.
        given = {"trials": limits.HUNT_TRIALS, "seconds": 3600} | given
    report(lambda: _Hunted(instrument.hunt(**given)), _Hunted.lines, as_json)


@hunt.command()
@click.argument("folder", metavar="DIR")
@click.option("--target", metavar="NAME", required=True, help="The version to run the saved cases on.")
@click.option("--case", metavar="ID", help="One case; all of them by default.")
@_model_options
@click.option("--repeats", type=int, help="For model: how often each case is run; 20 by default.")
@expect_option
@json_option
def regress(as_json: bool, **options: Any) -> None:
    """Run a hunt's cases on another version; exit 1 unless all are fixed."""
    from instrument.pages.hunt_terminal import regression_lines

    report(lambda: instrument.regress(**options), regression_lines, as_json)


@hunt.command()
@click.option("--out", metavar="DIR", required=True, help="The folder for the two hunts.")
@force_option
@json_option
def demo(out: str, force: bool, as_json: bool) -> None:
    """Hunt, report, replay and regress in both domains, with no network."""
    from instrument.pages.hunt_terminal import demo_lines

    report(lambda: instrument.demo(out, force=force), demo_lines, as_json)
