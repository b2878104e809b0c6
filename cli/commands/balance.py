"""`fracas balance`: many seeded fights between autopilots, and what they say of the content."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from fracas.cli import files
from fracas.cli.options import ContentOption, ModeArgument
from fracas.cli.series import Fights, Series, Workers
from fracas.engine.content import load_content
from fracas.engine.registry import find_mode


def balance(
    mode: ModeArgument,
    fights: Fights = 1000,
    content: ContentOption = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Compare with this folder's content, on the same seeds."),
    ] = None,
    seed: Series = "1",
    workers: Workers = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write it as a page with charts.")
    ] = None,
) -> None:
    """Play many fights between autopilots, and report who wins too often or too seldom.

    Example: fracas balance arena --fights 5000 --html arena.html
    """
    from rich.console import Console

    from fracas.cli.balance import page, terminal
    from fracas.cli.balance.study import run_study
    from fracas.engine.balance.analysis import analyse

    if html is not None:
        files.check_writable(html)
    rules = find_mode(mode)
    folders = [content] if against is None else [content, against]
    contents = [load_content(rules, folder) for folder in folders]
    study = run_study(mode, contents, seed, fights, workers)
    places = [str(folder) if folder else None for folder in folders]
    report = analyse(study, rules, seed, contents, places)

    if as_json:
        print(json.dumps(msgspec.to_builtins(report)))
    else:
        terminal.show(report, Console())
    if html is not None:
        files.write(html, page.render(report).encode(errors="replace"))
