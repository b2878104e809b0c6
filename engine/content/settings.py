"""Reading a mode's settings from TOML."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect, structs

from fracas.engine.content.findings import Findings, UnreadableError, quoted
from fracas.engine.content.folder import table_name
from fracas.engine.content.shapes import Trail, conformed
from fracas.engine.content.source import Source
from fracas.engine.errors import unknown
from fracas.engine.mode import AnyMode, Data

# tomllib's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(r"^[^#=\n.]*+(?:\.[^#=\n.]*+){32}", re.MULTILINE)


def parsed(source: Source) -> Data:
    """Raises `UnreadableError`."""
    try:
        if _DEEP_KEY.search(source.text):
            raise RecursionError
        return tomllib.loads(source.text)
    except RecursionError as error:
        raise UnreadableError("its settings are nested too deeply") from error
    except ValueError as error:
        if not (at := re.fullmatch(r"(.*) \(at (line (\d+), column \d+)\)", str(error))):
            raise UnreadableError(f"this is not TOML: {error}") from error
        line = source.text.split("\n")[int(at[3]) - 1].strip()
        raise UnreadableError(f"{at[1]}, in {quoted(line)}{_advice(line)}", at[2]) from error


def _advice(line: str) -> str:
    if re.search("[\u2018\u2019“”«»]", line):
        return ': write straight quotes, as in "text"'
    if line.startswith("```"):
        return ": remove the lines of backticks"
    if re.search(r"= *-?\d+[, ]\d", line):
        return ": write numbers as 1500 or 1.5"
    return ""


def read_settings(file: Path, written: Data, mode: AnyMode, findings: Findings) -> Data:
    """The sound settings, in the mode's own types."""
    settings = {}
    hints = {field.encode_name: field.type for field in structs.fields(mode.content_type)}

    def complain(trail: Trail, cause: str) -> None:
        findings.problem(file, cause, place_in(written, trail))

    if not written:
        findings.note(file, "it holds no setting, so the defaults apply")
    for key, value in written.items():
        if key in mode.tables:
            complain((), f"{key} belong in {table_name(mode, key)}")
        elif key not in hints:
            complain((), unknown("setting", key, [key for key in hints if key not in mode.tables]))
        else:
            before = len(findings.problems)
            value = conformed(value, inspect.type_info(hints[key]), (key,), complain)
            try:
                if len(findings.problems) == before:
                    settings[key] = msgspec.convert(value, hints[key], str_keys=True)
            except msgspec.ValidationError as error:
                complain((key,), str(error))
    return settings


def place_in(settings: Any, trail: Sequence[str | int]) -> str:
    """Such as `shops > 2 (Forge) > stock`: entries count from 1, and show their names."""
    steps = []
    for step in trail:
        try:
            settings = settings[step]
        except (LookupError, TypeError):
            settings = None
        if isinstance(step, str):
            steps.append(_shown(step))
        elif isinstance(settings, dict) and isinstance(name := settings.get("name"), str):
            steps.append(f"{step + 1} ({_shown(name)})")
        else:
            steps.append(str(step + 1))
    return " > ".join(steps)


def _shown(name: str) -> str:
    return name if name.isprintable() and len(name) <= 50 else quoted(name)
