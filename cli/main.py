"""The `fracas` command. Each subcommand has a module; a mistake ends as one line on stderr."""

import sys

import typer

from fracas.cli.bot import bot
from fracas.cli.calc import calc
from fracas.cli.play import play
from fracas.cli.simulate import simulate
from fracas.cli.standings import fights, history, leaderboard
from fracas.cli.swarm import swarm
from fracas.cli.watch import watch
from fracas.engine import FracasError

app = typer.Typer(
    help="A server for turn-based multiplayer combat.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(bot)
app.command()(swarm)
app.command()(play)
app.command()(watch)
app.command()(fights)
app.command()(leaderboard)
app.command()(history)
app.command()(simulate)
app.command()(calc)


def main() -> None:
    try:
        app()
    except FracasError as error:
        sys.exit(f"fracas: {error}")
