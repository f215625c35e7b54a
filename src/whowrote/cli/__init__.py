"""The `whowrote` command. Each subcommand is the `command` of the module with its name."""

import importlib
from typing import Any

import click

from whowrote.errors import WhowroteError
from whowrote.reports.escaping import printable

EXIT_SOME_INPUTS_FAILED = 1
EXIT_REFUSED = 2
EXIT_INTERRUPTED = 130
_COMMANDS = [
    "scan",
    "explain",
    "serve",
    "evaluate",
    "submit",
    "train",
    "calibrate",
    "vocabulary",
    "collect",
]


class _Commands(click.Group):
    """Imports a subcommand only when it is called, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except KeyboardInterrupt:
            click.echo("\nwhowrote: interrupted", err=True)
            ctx.exit(EXIT_INTERRUPTED)
        except (WhowroteError, OSError) as error:
            click.echo(f"whowrote: {printable(str(error))}", err=True)
            ctx.exit(EXIT_REFUSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="whowrote")
def main() -> None:
    """Tell whether a person or a language model wrote a text."""
