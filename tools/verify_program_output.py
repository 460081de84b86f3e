"""`instrument verify --json`, for scripts that call it by this name.

python tools/verify_program_output.py MANIFEST [--self-check]
"""

import importlib.util
import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


def main() -> None:
    environment = CHECKOUT / ".venv"
    python = environment / "bin" / "python"
    # Such scripts say plain `python`, which may lack the dependencies that `make` put into .venv.
    missing = not all(map(importlib.util.find_spec, ("click", "jsonschema_rs", "lark", "msgspec")))
    if missing and python.exists() and Path(sys.prefix) != environment:
        os.execv(python, [str(python), __file__, *sys.argv[1:]])
    if missing:
        print("The dependencies are missing: run `make install` in the checkout.", file=sys.stderr)
        sys.exit(2)
    sys.path.insert(0, str(CHECKOUT))
    from instrument.cli.verify import verify

    verify(["--json", *sys.argv[1:]], prog_name=Path(__file__).name)


if __name__ == "__main__":
    main()
