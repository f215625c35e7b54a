"""`whowrote serve`."""

from functools import partial

import click

from whowrote.errors import needs_extra


@click.command("serve")
@click.option(
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    help="A model to offer: default, thorough or a folder. Repeat it for several; the first is "
    "the default.  [default: the bundled model]",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free one.",
)
def command(models: tuple[str, ...], host: str, port: int) -> None:
    """Start the web page and the HTTP API.

    Texts are never stored or logged. To let other machines in, put a key in the environment
    variable WHOWROTE_API_KEY and give --host.
    """
    with needs_extra("serve"):
        import python_multipart  # noqa: F401 (else only the first upload would miss it)

        from whowrote.server.running import serve

    serve(models or ("default",), host, port, partial(_announce, models))


def _announce(models: tuple[str, ...], address: str) -> None:
    click.echo(f"Open {address} in your browser. The API is described at {address}/docs")
    if not models:
        click.echo("For the thorough model too, start with --model default --model thorough")
    click.echo("Press Ctrl-C to stop.")
