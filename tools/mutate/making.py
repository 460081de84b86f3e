"""Every mutant that mutmut makes of a file's functions and methods."""

import ast
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import libcst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.file_mutation import create_mutations

from tools.mutate.mutants import Mutant

Function = ast.FunctionDef | ast.AsyncFunctionDef


def mutants_of(file: str) -> list[Mutant]:
    """A change that does not compile is no mutant, and is not counted as a kill."""
    seen: Counter[str] = Counter()
    mutants = []
    for mutant in _changes(file):
        try:
            mutant.compiled()
        except SyntaxError:
            continue
        mutants.append(replace(mutant, repeat=seen[mutant.key]))
        seen[mutant.key] += 1
    return mutants


def _changes(file: str) -> Iterator[Mutant]:
    lines = Path(file).read_text(encoding="utf-8").split("\n")
    functions = dict(_functions(ast.parse("\n".join(lines))))
    # mutmut passes over decorated functions, which its own runner cannot swap. This one can.
    for function in functions.values():
        for decorator in function.decorator_list:
            for number in range(decorator.lineno - 1, decorator.end_lineno or 0):
                lines[number] = ""
    text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]
    owners = {n: name for name, each in functions.items() for n in range(each.lineno, _last(each) + 1)}
    module, mutations, _, _ = create_mutations(file, text)
    spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(WhitespaceInclusivePositionProvider)
    for mutation in mutations:
        span, place = spans[mutation.original_node], mutation.source_span
        if place is None or place.start_line not in owners:
            continue
        function = functions[owners[place.start_line]]
        start, end = (starts[each.line - 1] + each.column for each in (span.start, span.end))
        change = module.code_for_node(mutation.mutated_node)
        if isinstance(mutation.mutated_node, libcst.Match):
            change = textwrap.indent(change, " " * place.start_column)
        first, last = starts[function.lineno - 1], starts[_last(function)]
        source = text[first:start] + change + text[end:last]
        skipped, before, after = _differing_lines(text[first:last], source)
        line = function.lineno + skipped
        yield Mutant(file, owners[place.start_line], source, line, _reach(function, line), before, after)


def _functions(tree: ast.Module) -> Iterator[tuple[str, Function]]:
    for node in tree.body:
        if isinstance(node, Function):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from (
                (f"{node.name}.{each.name}", each) for each in node.body if isinstance(each, Function)
            )


def _last(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _differing_lines(old: str, new: str) -> tuple[int, str, str]:
    """How many lines are alike at the start, and what differs between those and the ones at the end."""
    before, after, skipped = old.splitlines(), new.splitlines(), 0
    while before and after and before[0] == after[0]:
        del before[0], after[0]
        skipped += 1
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    return skipped, " ".join(map(str.strip, before)), " ".join(map(str.strip, after))


def _reach(function: Function, line: int) -> tuple[int, int]:
    statements = (each for each in ast.walk(function) if isinstance(each, ast.stmt))
    around = [each for each in statements if each.lineno <= line <= _last(each)]
    innermost = max(around, key=lambda each: each.lineno, default=function)
    return innermost.lineno, _last(innermost)
