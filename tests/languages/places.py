"""Say where in a text a fault or a part stands, without counting columns."""

from instrument.core.findings import Finding, Refusal


def unmarked(marked):
    return marked.replace("@", "")


def at_mark(marked, code, message):
    """The finding that points at what follows the `@`."""
    before, _, after = marked.partition("@")
    *above, left = before.split("\n")
    excerpt = left + after.partition("\n")[0]
    return Finding(code, message, line=len(above) + 1, column=len(left) + 1, excerpt=excerpt)


def source_faults(language, marked):
    """What is wrong with a text, whether that stops the whole file or one item."""
    try:
        entries = language.read_source(unmarked(marked))
    except Refusal as refused:
        entries = [refused]
    return [finding for entry in entries if isinstance(entry, Refusal) for finding in entry.findings]


def faults(check, *arguments):
    try:
        check(*arguments)
    except Refusal as refused:
        return list(refused.findings)
    return []


def parts(source, draft):
    """For each pointer of a draft, the number of its line and the rest of that line."""
    return {
        pointer: (source.count("\n", 0, offset) + 1, source[offset:].partition("\n")[0])
        for pointer, offset in draft.offsets.items()
    }


def step(op, dst, src):
    return {"op": op, "dst": dst, "src": src}
