"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
