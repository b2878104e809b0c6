"""Reading a mode's content from its files."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from fracas.engine.mode import Mode

ContentT = TypeVar("ContentT")


def load_content(mode: Mode[ContentT], folder: Path | None = None) -> ContentT:
    """The mode's default content, with whatever files `folder` overrides."""
    fields = {}
    for source in (mode.content_folder, folder):
        if source and (file := source / f"{mode.name}.toml").exists():
            fields = tomllib.loads(file.read_text())
    return msgspec.convert(fields, mode.content_type)
