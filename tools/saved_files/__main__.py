"""The command: try every form of every kind, and count the outcomes."""

import json
import sys
from collections import Counter
from dataclasses import asdict

import click

from tools.results import require_whole, save_option, save_result
from tools.saved_files.forms import FORMS
from tools.saved_files.kinds import KINDS
from tools.saved_files.trying import FAULTS, BadSample, Outcome, among_samples, try_kind


@click.command()
@click.option("--kind", "names", multiple=True, type=click.Choice([kind.name for kind in KINDS]))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@save_option
def main(names: tuple[str, ...], as_json: bool, save: bool) -> None:
    """Save each kind of input file again as people do, and require the same result or a named cause.

    Exits with 1 on a misread, a crash, or a refusal that is not listed in kinds.py.
    """
    require_whole(save, names)
    kinds = [kind for kind in KINDS if not names or kind.name in names]
    try:
        with among_samples():
            tried = [each for kind in kinds for each in try_kind(kind, FORMS)]
    except BadSample as error:
        raise click.ClickException(str(error)) from None
    counts = Counter(each.outcome for each in tried)
    totals = {"kinds": len(kinds), "forms": len({each.form for each in tried}), "files": len(tried)}
    totals |= {outcome.lower(): counts[outcome] for outcome in Outcome}
    faults = [each for each in tried if each.outcome in FAULTS]
    if save:
        save_result("saved_files", totals)
    if as_json:
        named = [asdict(each) for each in tried if each.outcome is Outcome.NAMED]
        click.echo(json.dumps(totals | {"named": named, "faults": list(map(asdict, faults))}, indent=2))
    else:
        for each in faults:
            click.echo(f"{each.outcome} {each.kind}, saved as {each.form}: {each.detail}")
        click.echo("\n".join(f"{count:6,} {name.replace('_', ' ')}" for name, count in totals.items()))
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
