"""`explore`."""

from typing import Any

import click

from gdbridge.cli.common import progress, shared_options

_TIMEOUT = 5.0  # someone is waiting at the page


@click.command()
@click.argument("targets", nargs=-1, metavar="[EXERCISE | FILE | REFERENCE CANDIDATE]")
@shared_options(without=("generate", "seed", "timeout", "form", "output"))
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=_TIMEOUT,
    metavar="SECONDS",
    help=f"For one run of one side (default {_TIMEOUT:g}).",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def explore(targets: tuple[str, ...], port: int, no_browser: bool, **options: Any) -> int:
    """Open the live simulator in a browser.

    It runs an exercise (gradient-descent if none is named), one file of yours against its exercise, or two files.
    Edits made in the page run on temporary copies. Ctrl-C ends it.
    """
    import contextlib
    import threading
    import time
    import webbrowser

    from gdbridge.execution.session import Session
    from gdbridge.explorer.editable_pair import open_editable
    from gdbridge.explorer.server import Server
    from gdbridge.explorer.simulator import Simulator
    from gdbridge.options import Options

    with Session() as session:
        with progress():
            server = Server(Simulator(open_editable(session, targets, Options(**options))), port)
        with server, contextlib.suppress(KeyboardInterrupt):
            click.echo(server.url)
            click.echo(
                "The simulator is at this address. Whoever has it can run code as you. Ctrl-C ends it.", err=True
            )
            if not no_browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=[server.launch_url], daemon=True).start()
            while True:
                time.sleep(1)
    return 0
