"""Ways to reach the codes of arithmetic-v1 that no edit to a bank can cause."""

from tests.triggers.commands import authoring

TRIGGERS = {"NOT_A_NUMBER": authoring("items.arith", "1 + 1 = two\n")}
