"""Install the committed HEAD outside the checkout, and have each installation verify the committed fixtures.

Each route gets a new virtual environment and an empty working folder. Uncommitted changes play no part.
pip fetches the dependencies from wherever it is set up to.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
_SCRIPTS = "Scripts" if os.name == "nt" else "bin"
_INSPECT = """
import json, platform
from instrument.banks.pins import runtime_digest
from instrument.core.grammars import FOLDER, PACKAGE
print(json.dumps([platform.python_version(), runtime_digest(), str(PACKAGE), str(FOLDER)]))
"""


class InstallFailure(Exception):
    """A step failed; the message says which and holds the end of its output."""


def run(*command: str | Path, cwd: Path) -> str:
    words = [str(word) for word in command]
    # PYTHONPATH and its kin could lead an installation back to the checkout.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    try:
        done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    except OSError as error:
        raise InstallFailure(f"cannot run {words[0]}: {error.strerror}") from None
    if done.returncode:
        output = (done.stdout + done.stderr)[-3000:]
        raise InstallFailure(f"`{shlex.join(words)}` exited with {done.returncode}:\n{output}")
    return done.stdout


def check_installation(environment: Path, source: Path, home: Path, work: Path) -> str:
    """Use one installation as a user would. Its code and its grammars must both be under `home`."""
    scripts = environment / _SCRIPTS
    version, digest, package, folder = json.loads(run(scripts / "python", "-c", _INSPECT, cwd=work))
    if not all(Path(path).is_relative_to(home) for path in (package, folder)):
        raise InstallFailure(f"the code is in {package} and the grammars in {folder}; expected {home}")
    manifests = sorted(source.glob("fixtures/*/manifest.json"))
    if not manifests:
        raise InstallFailure("the commit has no fixtures/*/manifest.json")
    negatives = 0
    for manifest in manifests:
        verdict = json.loads(
            run(scripts / "instrument", "verify", manifest, "--self-check", "--json", cwd=work)
        )
        if not verdict["negative_check_count"]:
            raise InstallFailure(f"the self-check of {manifest} tried no damaged copy")
        negatives += verdict["negative_check_count"]
    for arguments in ((), ("KEY_MISMATCH",)):
        if "KEY_MISMATCH" not in run(scripts / "instrument", "explain", *arguments, cwd=work):
            raise InstallFailure("`instrument explain` does not know KEY_MISMATCH")
    return f"Python {version}; banks: {len(manifests)}; damaged copies: {negatives}; runtime {digest[:12]}"


def check_route(python: str, route: str, commit: str, folder: Path) -> str:
    source, environment, work = folder / "source", folder / "venv", folder / "work"
    work.mkdir()
    run("git", "clone", "--quiet", "--no-checkout", ROOT, source, cwd=work)
    run("git", "checkout", "--quiet", "--detach", commit, cwd=source)
    run(python, "-m", "venv", environment, cwd=work)
    pip = (environment / _SCRIPTS / "python", "-m", "pip", "--quiet")
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, source, cwd=work)
        run(*pip, "install", *folder.glob("*.whl"), cwd=work)
    elif route == "git":
        run(*pip, "install", f"git+{ROOT.as_uri()}@{commit}", cwd=work)
    else:
        # As `make` does it. The build leaves a copy of grammars/ in the environment, which must go unused.
        run(*pip, "install", "--requirement", source / "requirements.txt", cwd=work)
        run(*pip, "install", "--no-deps", "--no-build-isolation", "--editable", source, cwd=work)
    return check_installation(environment, source, source if route == "editable" else environment, work)


def check_python(python: str, commit: str) -> Iterator[tuple[bool, str]]:
    for route in ("wheel", "git", "editable"):
        with tempfile.TemporaryDirectory(prefix="instrument-install-") as folder:
            try:
                yield True, f"ok      {route:8}  {check_route(python, route, commit, Path(folder).resolve())}"
            except InstallFailure as failure:
                yield False, f"FAILED  {route:8}  {python}: {failure}"


@click.command(help=__doc__)
@click.option("--python", "pythons", multiple=True, metavar="EXE", help="May be repeated. Default: this one.")
def main(pythons: tuple[str, ...]) -> None:
    try:
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    except InstallFailure as failure:
        raise click.ClickException(str(failure)) from None
    click.echo(f"commit {commit[:12]}")
    failures = 0
    for python in pythons or (sys.executable,):
        # Commands run in another folder, where a relative path would mean something else.
        for passed, line in check_python(os.path.abspath(python) if os.sep in python else python, commit):
            click.echo(line)
            failures += not passed
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
