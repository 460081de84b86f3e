"""Refresh everything that is generated. A second run changes nothing."""

import json
from pathlib import Path

import instrument
from instrument.core.codes import registry
from instrument.pages.codes import reference_page

ROOT = Path(__file__).resolve().parent.parent
# Each folder under fixtures/ is named after its language, and its bank is sealed from these sources.
BANKS = {"two-register": ("items.reg", "recorded.jsonl")}


def seal_fixtures(language: str, sources: tuple[str, ...]) -> None:
    folder = ROOT / "fixtures" / language
    manifest = folder / "manifest.json"
    created = json.loads(manifest.read_bytes())["provenance"]["created_utc"] if manifest.exists() else None
    instrument.author(
        [folder / name for name in sources],
        manifest,
        language=language,
        author="a language model, together with the verifier",
        source=f"model-authored fixtures in {' and '.join(sources)}",
        purpose="synthetic_fixture",
        created=created,
        force=True,
    )


def main() -> None:
    for language, sources in BANKS.items():
        seal_fixtures(language, sources)
    (ROOT / "docs" / "codes.md").write_bytes(reference_page(registry().values()).encode())


if __name__ == "__main__":
    main()
