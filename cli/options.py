"""Arguments and options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from fracas.clients.bots.script import ready_scripts
from fracas.engine import Clock, Data
from fracas.engine.errors import FracasError, unknown
from fracas.net.wire.requests import MAX_PAGE

ModeArgument = Annotated[str, typer.Argument(metavar="MODE", help="The game, such as arena.")]

ContentOption = Annotated[
    Path | None,
    typer.Option(
        "--content",
        metavar="DIR",
        envvar="FRACAS_CONTENT",
        help="A folder of content files that override the defaults.",
    ),
]

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON alone, one value a line.")]
Limit = Annotated[int, typer.Option(min=1, max=MAX_PAGE, help="Rows to a page.")]
Cursor = Annotated[str | None, typer.Option(help="Go on from where the last page ended.")]

# Connecting and entering a fight
Url = Annotated[str, typer.Option("--url", envvar="FRACAS_URL", help="The server's address.")]
Name = Annotated[str | None, typer.Option("--name", help="The name that others see.")]
Token = Annotated[
    str | None,
    typer.Option(
        "--token", envvar="FRACAS_TOKEN", help="Sign in with this token, and not as a new guest."
    ),
]
Loadout = Annotated[
    str | None,
    typer.Option(
        "--loadout", help="What to field: JSON, or what you would type at `fracas play`'s menu."
    ),
]
ClockOption = Annotated[
    str | None,
    typer.Option(
        "--clock", metavar="TURN[,BANK[,INCREMENT]]", help="This fight's clock, in seconds."
    ),
]
ModeOptions = Annotated[
    str | None,
    typer.Option("--options", metavar="JSON", help="The mode's own options for this fight."),
]
TournamentOption = Annotated[
    str | None,
    typer.Option("--tournament", metavar="ID", help="Enter this tournament, and play it through."),
]
Level = Annotated[
    int | None, typer.Option("--level", help="The level to fight at, in modes that have levels.")
]


VersusOption = Annotated[
    Literal["players", "bots"],
    typer.Option("--versus", help="Against bots it starts at once, unrated."),
]
Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        envvar="FRACAS_CONFIG",
        metavar="DIR",
        help="Where guest tokens are kept, if not in your config folder.",
    ),
]

# Choosing a strategy
AUTOPILOT = "autopilot"
RANDOM = "random"

ScriptFiles = Annotated[
    list[str] | None,
    typer.Option(
        "--script", metavar="FILE", help="A Python file whose choose(turn) returns an action."
    ),
]
StrategyNames = Annotated[
    list[str] | None,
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


def parse_loadout(text: str | None) -> object:
    """JSON, or else words, which only `resolve_loadout` can read, since it needs the catalogue."""
    if not text or not text.lstrip().startswith(("{", "[", '"')):
        return text or None
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FracasError(f"--loadout is not JSON: {error}") from None


def config_folder(chosen: Path | None) -> Path:
    return chosen or Path(typer.get_app_dir("fracas"))


def scripts_given(mode: str, scripts: list[str] | None, strategies: list[str] | None) -> list[str]:
    """What `--script` or `--strategy` names, in order."""
    if scripts and strategies:
        raise FracasError("give --script or --strategy, not both; --script takes a strategy's name")
    built_in = _built_in(mode)
    for name in strategies or ():
        if name not in built_in:
            raise FracasError(unknown("strategy", name, built_in))
    return scripts or strategies or []


def script_file(mode: str, given: str) -> Path | None:
    """The file to run for a path or a built-in strategy's name, unless that strategy needs none."""
    return _built_in(mode).get(given, Path(given))


def _built_in(mode: str) -> dict[str, Path | None]:
    return {AUTOPILOT: None, RANDOM: None, **ready_scripts(mode)}


def parse_clock(text: str | None) -> Clock | None:
    if not text:
        return None
    names, numbers = Clock.__struct_fields__, [part.strip() for part in text.split(",", 2)]
    try:
        return msgspec.convert(dict(zip(names, numbers, strict=False)), Clock, strict=False)
    except msgspec.ValidationError as error:
        raise FracasError(f"--clock takes seconds, as in 30 or 5,600,2: {error}") from None


def parse_options(text: str | None) -> Data | None:
    try:
        return msgspec.json.decode(text, type=Data) if text else None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise FracasError(f"--options must be a JSON object: {error}") from None
