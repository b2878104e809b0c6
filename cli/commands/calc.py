"""`fracas calc`: blows and spells, factor by factor, by the code that live fights run."""

import json
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Annotated, NoReturn

import msgspec
import typer

from fracas.cli.options import ContentOption, JsonOption
from fracas.clients.terminal.text import harmless
from fracas.engine import Data, FracasError
from fracas.engine.content.loading import load_contents
from fracas.engine.registry import find_mode, installed_modes
from fracas.engine.text import decode_text, read_text

MAX_INPUT_BYTES = 64 * 2**20
MAX_DIGITS = 40
ANNOTATIONS = ("expect", "why", "source")


def calc(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="One JSON case a line; - is standard input.")
    ],
    as_json: JsonOption = False,
    content: ContentOption = None,
) -> None:
    """Work out blows and spells, factor by factor.

    Example: fracas calc blows.jsonl, where a line of that file is

    {"mode": "arena", "attacker": {"element": "water", "pow": 100, "lp": 500},
    "defenders": [{"element": "fire", "pow": 90, "defense": 750, "lp": 500}]}
    """
    if file == "-":
        source = "standard input"
        text = decode_text(sys.stdin.buffer.read(MAX_INPUT_BYTES + 1), source, MAX_INPUT_BYTES)
    else:
        source, text = file, read_text(Path(file), MAX_INPUT_BYTES)
    if not text.strip():
        raise FracasError(f"{source} holds no case: write one JSON object a line")

    modes = installed_modes()
    contents = dict(zip(modes, load_contents(list(modes.values()), content), strict=True))
    encoder = msgspec.json.Encoder(decimal_format="number")
    # Not `splitlines`, which also splits at characters that a JSON string may hold.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        try:
            mode, case = _read_case(line)
            answer = find_mode(mode).calculate(contents[mode], case)
        except (FracasError, msgspec.ValidationError, UnicodeEncodeError) as error:
            raise FracasError(harmless(f"{source}, line {number}: {error}"[:1000])) from error
        if as_json:
            sys.stdout.buffer.write(encoder.encode(answer) + b"\n")
        else:
            _explain(f"Line {number}: {mode}", answer["breakdown"])


def _read_case(line: str) -> tuple[str, Data]:
    try:
        case = json.loads(line, parse_int=_exact, parse_float=_exact, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        raise FracasError(
            f"not one JSON object on one line: {error.msg} (column {error.colno})"
        ) from error
    except RecursionError as error:
        raise FracasError("nested too deeply") from error
    if not isinstance(case, dict) or not isinstance(mode := case.pop("mode", None), str):
        raise FracasError('a case is a JSON object with a "mode", such as "arena"')
    return mode, {key: value for key, value in case.items() if key not in ANNOTATIONS}


def _exact(literal: str) -> int | Decimal:
    """A whole number is an integer however it is written, as `100.0` or `1e3`."""
    try:
        number = Decimal(literal)
        if len(literal) <= MAX_DIGITS and abs(number.adjusted()) <= MAX_DIGITS:
            return int(number) if number == int(number) else number
    except InvalidOperation:
        pass
    raise FracasError(f"the number {literal[:MAX_DIGITS]} has over {MAX_DIGITS} digits")


def _not_a_number(literal: str) -> NoReturn:
    raise FracasError(f"{literal} is not a number")


def _explain(title: str, breakdown: list[Data]) -> None:
    print(title)
    width = max((len(step["label"]) for step in breakdown), default=0)
    for step in breakdown:
        print(harmless(f"  {step['label']:{width}}  {step['value']}"))
    print()
