"""The one way in which a checker refuses a trace."""


class CheckFailure(Exception):
    """The first fault in a trace. `step` is the row's position from 0, or None if no row is at fault."""

    def __init__(self, code: str, message: str, step: int | None = None) -> None:
        # Pickling rebuilds an exception from its args, so all three are needed to cross a process border.
        super().__init__(code, message, step)
        self.code = code
        self.message = message
        self.step = step

    def __str__(self) -> str:
        return self.message
