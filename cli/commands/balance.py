"""`fracas balance`: many seeded fights between autopilots, and what they say of the content."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from fracas.cli.options import ContentOption, ModeArgument
from fracas.engine import FracasError
from fracas.engine.content import load_content
from fracas.engine.registry import find_mode

MAX_FIGHTS = 10**9
MAX_WORKERS = 256
MAX_SEED_LENGTH = 64


def balance(
    mode: ModeArgument,
    fights: Annotated[
        int, typer.Option(min=1, max=MAX_FIGHTS, metavar="N", help="How many fights to play.")
    ] = 1000,
    content: ContentOption = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Compare with this folder's content, on the same seeds."),
    ] = None,
    seed: Annotated[
        str, typer.Option(metavar="S", help="The fights' seeds are S-1, S-2 and so on.")
    ] = "1",
    workers: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_WORKERS,
            metavar="N",
            help="How many processes play. The result is the same.",
            show_default="one a core",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write it as a page with charts.")
    ] = None,
) -> None:
    """Play many fights between autopilots, and report who wins too often or too seldom.

    Example: fracas balance arena --fights 5000 --html arena.html
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from fracas.cli.balance import page, terminal
    from fracas.cli.balance.pool import Plan, run_study, usable_cores
    from fracas.engine.balance.analysis import analyse

    if not seed.isprintable() or len(seed) > MAX_SEED_LENGTH:
        raise FracasError(f"the seed must be printable, and {MAX_SEED_LENGTH} characters at most")
    if html is not None:
        _check_writable(html)
    rules = find_mode(mode)
    folders = [content] if against is None else [content, against]
    plan = Plan(mode, [load_content(rules, folder) for folder in folders], seed, fights)

    stderr = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=stderr,
        auto_refresh=False,  # Its thread must not be running when the workers are forked.
        transient=True,
        disable=not stderr.is_terminal,
    ) as progress:
        task = progress.add_task("Fighting", total=fights)
        study = run_study(
            plan,
            workers or min(usable_cores(), MAX_WORKERS),
            lambda done: progress.update(task, completed=done, refresh=True),
        )
    places = [str(folder) if folder else None for folder in folders]
    report = analyse(study, rules, seed, plan.contents, places)

    if as_json:
        print(json.dumps(msgspec.to_builtins(report)))
    else:
        terminal.show(report, Console())
    if html is not None:
        try:
            html.write_text(page.render(report), encoding="utf-8", errors="replace")
        except OSError as error:
            raise FracasError(f"cannot write {str(html)!r}: {error.strerror}") from error


def _check_writable(file: Path) -> None:
    """Fail now, and not after the fights, which may take an hour."""
    try:
        existed = file.exists()
        file.open("a").close()
        if not existed:
            file.unlink()
    except OSError as error:
        raise FracasError(f"cannot write {str(file)!r}: {error.strerror}") from error
