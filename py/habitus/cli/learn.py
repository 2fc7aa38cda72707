"""`habitus learn`."""

from habitus.cli.console import Commands


def register(commands: Commands) -> None:
    pass
