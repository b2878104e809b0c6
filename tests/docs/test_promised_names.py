"""Whatever is promised is in the manual."""

import re
from importlib import import_module

from typer.main import get_command

from fracas.cli.main import app
from tests.rig.manual import ROOT

PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
MANUAL = "".join(PAGES.values())
PACKAGES = [
    ".".join(file.parent.relative_to(ROOT).parts)
    for folder in ("actors", "cli", "clients", "engine", "net", "server", "store")
    for file in sorted((ROOT / folder).rglob("__init__.py"))
]


def commands(command):
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from commands(each)


def unmentioned(names, text):
    assert names
    return {name for name in names if not re.search(rf"(?<![\w-]){name}(?![\w-])", text)}


def test_every_python_export_is_in_the_manual():
    names = {
        name
        for each in PACKAGES
        for name in getattr(import_module(f"fracas.{each}"), "__all__", ())
    }
    assert unmentioned(names, MANUAL) == set()


def test_every_typescript_export_is_on_its_page():
    source = (ROOT / "clients/typescript/src/index.ts").read_text()
    names = set(re.findall(r"\w+", re.sub('".*"', "", source))) - {"export", "type", "as", "from"}
    assert unmentioned(names, PAGES[ROOT / "docs/typescript-sdk.md"]) == set()


def test_every_command_has_an_example_and_its_flags_are_in_the_manual():
    every = list(commands(get_command(app)))
    assert [command.name for command in every if "Example: fracas" not in command.help] == []
    words = {word for command in every for option in command.params for word in option.opts}
    assert unmentioned({word for word in words if word.startswith("--")}, MANUAL) == set()
