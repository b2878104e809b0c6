"""The `fracas` command. Each subcommand has a module; a mistake ends as one line on stderr."""

import io
import os
import re
import sys
import warnings
from importlib import metadata
from typing import Annotated

import typer

from fracas.cli.commands.balance import balance
from fracas.cli.commands.bot import bot
from fracas.cli.commands.calc import calc
from fracas.cli.commands.content import content
from fracas.cli.commands.new import new
from fracas.cli.commands.operator import backend
from fracas.cli.commands.play import play
from fracas.cli.commands.replay import replay
from fracas.cli.commands.serve import serve
from fracas.cli.commands.simulate import simulate
from fracas.cli.commands.standings import fights, history, leaderboard
from fracas.cli.commands.swarm import swarm
from fracas.cli.commands.tournaments import tournaments
from fracas.cli.commands.transfer import transfer
from fracas.cli.commands.upgrade_check import upgrade_check
from fracas.cli.commands.versus import versus
from fracas.cli.commands.watch import watch
from fracas.engine import FracasError

app = typer.Typer(
    context_settings={"help_option_names": ["--help", "-h"]},
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command(context_settings={"auto_envvar_prefix": "FRACAS"})(serve)
app.command()(bot)
app.command()(swarm)
app.command()(play)
app.command()(watch)
app.command()(fights)
app.command()(leaderboard)
app.command()(history)
app.command()(tournaments)
app.command()(new)
app.command()(simulate)
app.command()(versus)
app.command()(balance)
app.command()(calc)
app.command()(replay)
app.command()(transfer)
app.command()(upgrade_check)
app.add_typer(content, name="content")
app.add_typer(backend, name="backend")


def _show_version(given: bool) -> None:
    if given:
        print("fracas", metadata.version("fracas"))
        raise typer.Exit


@app.callback()
def fracas(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A server for turn-based multiplayer combat.

    Example: fracas serve --demo
    """
    # Kubernetes sets FRACAS_PORT=tcp://… for a Service named fracas, and likewise fracas-admin.
    for name, value in list(os.environ.items()):
        if re.fullmatch(r"FRACAS_\w*PORT", name) and value.startswith(("tcp://", "udp://")):
            del os.environ[name]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    warnings.showwarning = lambda message, *_where: _print_error(f"warning: {message}")
    arguments = sys.argv[1:]
    if arguments in ([], *([group.name] for group in app.registered_groups)):
        arguments.append("--help")
    try:
        sys.exit(app(arguments, standalone_mode=False))
    except typer.TyperException as error:
        _exit_with(error.format_message(), status=2)
    except FracasError as error:
        _exit_with(str(error), status=1)
    except typer.Abort:
        sys.exit(130)


def _exit_with(cause: str, status: int) -> None:
    _print_error(cause)
    sys.exit(status)


def _print_error(cause: str) -> None:
    """Print to stderr. Control characters are escaped, since it may quote a file or a server."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in cause)
    print(f"fracas: {shown}", file=sys.stderr)
