"""A group of commands that says where a command is when it is asked for in the wrong group."""

from collections.abc import Iterator

import click


class Group(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            for path in _paths_to(args[0], ctx.find_root().command, "instrument"):
                ctx.fail(f"No such command {args[0]!r} here. Did you mean `{path}`?")
        return super().resolve_command(ctx, args)


def _paths_to(wanted: str, command: click.Command, path: str) -> Iterator[str]:
    if isinstance(command, click.Group):
        for name, member in command.commands.items():
            if name == wanted:
                yield f"{path} {name}"
            yield from _paths_to(wanted, member, f"{path} {name}")
