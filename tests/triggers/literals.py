"""Ways to reach the codes of the literal reader."""

from instrument.languages.literals import check_value, read_literal
from tests.support import codes, refusal

TRIGGERS = {
    "LITERAL_SYNTAX": lambda *_: codes(refusal(read_literal, "[0] * 3")),
    "LITERAL_UNHASHABLE": lambda *_: codes(refusal(read_literal, "{[1]: 2}")),
    "LITERAL_LIMIT": lambda *_: codes(refusal(read_literal, "[" * 100_000)),
    "LITERAL_VALUE": lambda *_: codes(refusal(check_value, {"float": "1.50"})),
}
