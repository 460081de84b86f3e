"""`instrument serve`."""

from collections.abc import Sequence
from typing import Any

import click

from instrument.cli.reporting import report


@click.command()
@click.option("--data", metavar="DIR", required=True, help="The folder for the evidence and the accounts.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Another interface needs an admin first."
)
@click.option("--allow-host", "allow_hosts", metavar="NAME", multiple=True, help="A name it is reached by.")
@click.option("--https", is_flag=True, help="It stands behind TLS, so send the cookie over https only.")
@click.option(
    "--model",
    "models",
    type=(str, str, str),
    metavar="NAME MODEL ENDPOINT",
    multiple=True,
    help="A model that members may hunt, as model:NAME. Any key is in INSTRUMENT_MODEL_API_KEY.",
)
@click.option(
    "--model-max-requests",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most requests in one hunt or regression. Required with --model.",
)
@click.option("--review-enable", is_flag=True, help="Allow model reviews; see `hunt review --help`.")
@click.option("--review-budget", metavar="AMOUNT", help="For all organizations together.")
@click.option("--review-provider-limit-confirmed", is_flag=True)
@click.option("--review-input-price", metavar="AMOUNT")
@click.option("--review-output-price", metavar="AMOUNT")
@click.option("--review-endpoint", metavar="URL")
@click.option("--review-model", metavar="NAME")
def serve(models: Sequence[tuple[str, str, str]], model_max_requests: int | None, **options: Any) -> None:
    """Serve the local workbench: hunts, audits and runs in a browser."""
    review = {
        name.removeprefix("review_"): options.pop(name)
        for name in list(options)
        if name.startswith("review_")
    }

    def work() -> Any:
        from instrument.core.extras import require_web

        require_web()
        from instrument.web import app
        from instrument.web.hunts.offers import ServedModel
        from instrument.web.hunts.review_budgets import ReviewSettings

        served = [ServedModel(*each, model_max_requests) for each in models]
        app.serve(**options, models=served, review=ReviewSettings(**review), announce=click.echo)
        raise SystemExit(0)

    report(work, lambda _: (), False)
