"""Tables of responses, in which ⟦ and ⟧ stand round the span that a mark should point at."""

import pytest


def unbracketed(response):
    return response.replace("⟦", "").replace("⟧", "")


def bracketed(text, span):
    return f"{text[: span[0]]}⟦{text[slice(*span)]}⟧{text[span[1] :]}" if span else text


def cases(table):
    """From `{outcome: {item: [response, ...]}}`, with ids that outlast a change to other rows."""
    return [
        pytest.param(item, response, outcome, id=f"{str(item)[:30]}-{unbracketed(response)[:60]}")
        for outcome, items in table.items()
        for item, responses in items.items()
        for response in responses
    ]


def outcome(mark, text):
    """The decision, or the reason that there is none, and the response with the mark's span in brackets."""
    return mark.reason if mark.decision == "inconclusive" else mark.decision, bracketed(text, mark.span)
