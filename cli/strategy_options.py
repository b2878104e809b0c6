"""How `fracas bot` and `fracas simulate` are told who chooses."""

from pathlib import Path
from typing import Annotated

import typer

from fracas.engine.errors import FracasError, unknown

AUTOPILOT = "autopilot"
RANDOM = "random"

ScriptFile = Annotated[
    Path | None,
    typer.Option(
        "--script", metavar="FILE", help="A Python file whose choose(turn) returns an action."
    ),
]
StrategyName = Annotated[
    str | None,
    typer.Option(
        "--strategy",
        metavar="NAME",
        help=f"A built-in strategy: {AUTOPILOT}, {RANDOM}, or one of the mode's own.",
        show_default=AUTOPILOT,
    ),
]
ScriptSeconds = Annotated[
    float,
    typer.Option(
        "--script-seconds", min=0.01, max=3600, help="The longest that a script may think."
    ),
]


def script_for(mode: str, script: Path | None, strategy: str | None) -> Path | None:
    """The file to run, if these options stand for one."""
    from fracas.clients.bots.script import ready_scripts

    if script and strategy:
        raise FracasError("give --script or --strategy, not both")
    if strategy is None or strategy in (AUTOPILOT, RANDOM):
        return script
    ready = ready_scripts(mode)
    if strategy not in ready:
        raise FracasError(unknown("strategy", strategy, (AUTOPILOT, RANDOM, *ready)))
    return ready[strategy]
