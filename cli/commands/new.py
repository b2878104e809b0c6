"""`fracas new`: an installable mode package, copied from the starter game or a shipped one."""

import keyword
import re
import shlex
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from fracas.cli.starter.mode import BoutMode
from fracas.engine.errors import FracasError, unknown
from fracas.engine.mode import AnyMode
from fracas.engine.registry import installed_modes

PYPROJECT = """\
[build-system]
requires = ["setuptools>=77"]
build-backend = "setuptools.build_meta"

[project]
name = "{name}"
version = "1.0"
dependencies = ["fracas"]

[project.entry-points."fracas.modes"]
{name} = "{package}.mode:{mode_class}"

[tool.setuptools.package-data]
"*" = ["content/*", "*.js"]
"""

TEST = """\
from fracas.engine.conformance import check_mode


def test_it_keeps_the_rules_for_a_mode():
    check_mode("{name}", fights=5)
"""


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A new folder, whose name is the mode's.")
    ],
    source: Annotated[
        str | None, typer.Option("--from", metavar="MODE", help="Start from this shipped game.")
    ] = None,
) -> None:
    """Write a mode of your own, as a package that installs and plays at once.

    Example: fracas new skirmish --from duel
    """
    mode = BoutMode() if source is None else _shipped(source)
    try:
        if folder.exists() and any(folder.iterdir()):
            raise FracasError(f"{folder} is not empty")
        name = _checked_name(folder.resolve().name)
        for path, text in _files(mode, name):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, "utf-8")
    except OSError as error:
        raise FracasError(f"cannot write {folder}: {error.strerror}") from None
    place = shlex.quote(str(folder.resolve()))
    print(f"Wrote the mode {name}. Install it, test it, and watch bots play it:\n")
    print(f"  pip install pytest --editable {place}\n  pytest {place}\n  fracas simulate {name}\n")
    print(f"To play it yourself, start `fracas serve` and run `fracas play {name} --versus bots`.")


def _shipped(name: str) -> AnyMode:
    shipped = sorted(distribution("fracas").entry_points.select(group="fracas.modes").names)
    if name not in shipped:
        raise FracasError(unknown("shipped game", name, shipped))
    return installed_modes()[name]


def _checked_name(folder: str) -> str:
    name = "_".join(folder.lower().split())
    if not re.fullmatch(r"[a-z]([a-z0-9_-]{0,38}[a-z0-9])?", name):
        raise FracasError(
            f"{folder!r} cannot name a mode: use up to 40 of a-z, 0-9, - and _,"
            " with a letter first and a letter or digit last"
        )
    package = name.replace("-", "_")
    if name in installed_modes():
        raise FracasError(f"a mode named {name!r} is already installed: choose another folder")
    # An empty folder on the path is found too, but has no origin.
    found = find_spec(package)
    if keyword.iskeyword(package) or package == "fracas" or (found and found.origin):
        raise FracasError(f"Python already uses the name {package!r}: choose another folder")
    return name


def _files(mode: AnyMode, name: str) -> Iterator[tuple[Path, str]]:
    """Each file of the new package, with its text."""
    package, original = name.replace("-", "_"), type(mode).__module__.rpartition(".")[0]
    fields = {"name": name, "package": package, "mode_class": type(mode).__name__}
    yield Path("pyproject.toml"), PYPROJECT.format(**fields)
    yield Path(f"test_{package}.py"), TEST.format(**fields)
    title = package.replace("_", " ").capitalize()
    # A content folder serves all modes, so the copy's files need names of their own.
    renamed = {f"{table}.csv": f"{name}-{table}.csv" for table in mode.tables}
    renamed[f"{mode.name}.toml"] = f"{name}.toml"
    edits = renamed | {
        original: package,
        f'    name = "{mode.name}"': f'    name = "{name}"',
        f'    title = "{mode.title}"': f'    title = "{title}"',
        "\n    tables = ": f'\n    table_prefix = "{name}-"\n    tables = ',
    }

    def edited(file: Traversable) -> str:
        pattern = "|".join(map(re.escape, edits))
        return re.sub(pattern, lambda found: edits[found[0]], file.read_text("utf-8"))

    for file in files(original).iterdir():
        if file.name.endswith(".py"):
            yield Path("src", package, file.name), edited(file)
    for file in (files(original) / "content").iterdir():
        yield Path("src", package, "content", renamed.get(file.name, file.name)), edited(file)
