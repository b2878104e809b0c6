"""A cell's text as a value, and back."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from msgspec import inspect

from fracas.engine.content.findings import quoted
from fracas.engine.content.shapes import as_keyword, bare, by_spelling, expected
from fracas.engine.errors import unknown
from fracas.engine.mode import Column

MAX_NUMBER_LENGTH = 40
MAX_LIST_LENGTH = 2000

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "vrai", "oui", "1"), True),
    **dict.fromkeys(("false", "no", "faux", "non", "0"), False),
}
_NUMBER = re.compile(
    r"""(?P<sign>[+-]?)
    (?P<whole> \d* | [1-9]\d{0,2} (?P<gap>[ '.,]) \d{3} (?:(?P=gap)\d{3})* )
    (?: (?!(?P=gap)) [.,] (?P<decimals>\d+) )?
    (?<=\d) (?P<exponent>[eE][+-]?\d{1,2})?""",
    re.VERBOSE | re.ASCII,
)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_OTHER_MARK = {".": ",", ",": "."}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")

# An apostrophe keeps a spreadsheet from running text as a formula. A cell can also begin after a
# semicolon, which is where a French one splits a line.
_FORMULA = r"(^|; *)%s(?=['\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])"


class CellError(Exception):
    """Why a cell holds no value of its column."""


def read_cell(text: str, shape: inspect.Type, column: Column, point: str | None = None) -> Any:
    """Only the spelling is judged here, and not the bounds. Raises `CellError`.

    `point` is the file's decimal mark, if that is known.
    """
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise CellError(f"{text} is a spreadsheet's error: mend the formula")
    match shape := bare(shape):
        case inspect.CollectionType(item_type=item):
            parts = _parts(text, bare(item), column)
            return [read_cell(part, item, column, point) for part in parts]
        case _ if not text:
            raise CellError(f"the cell is empty: give {expected(shape)}")
        case inspect.IntType() | inspect.FloatType():
            return _number(text, shape, column, point)
        case inspect.BoolType():
            if text.casefold() not in _TRUTHS:
                raise CellError(unknown("value", text, _TRUTHS))
            return _TRUTHS[text.casefold()]
        case inspect.LiteralType():
            if as_keyword(text) not in (spellings := _spellings(shape, column)):
                raise CellError(unknown("value", text, [*map(str, shape.values), *column.words]))
            return spellings[as_keyword(text)]
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in text):
        raise CellError(f"{quoted(text)} holds a line break or another control character")
    return re.sub(_FORMULA % "'", r"\1", re.sub(" +", " ", text))


def written_cell(value: Any, shape: inspect.Type) -> str:
    """Text that `read_cell` takes back as the same value, and no spreadsheet as a formula."""
    match bare(shape), value:
        case inspect.CollectionType(item_type=item), list() | tuple():
            gap = " " if isinstance(bare(item), inspect.LiteralType) else "; "
            return gap.join(written_cell(each, item) for each in value)
        case _, None:
            return ""
        case _, bool():
            return str(value).lower()
        case _, int() | float():
            return number_text(Decimal(str(value)))
    return re.sub(_FORMULA % "", r"\1'", str(value))


def number_text(number: Decimal) -> str:
    """With a fourth decimal if three could pass for thousands."""
    text = f"{number.normalize():f}"
    return f"{text}0" if _AMBIGUOUS.fullmatch(text) else text


def decimal_mark(cells: Iterable[tuple[str, inspect.Type]]) -> str | None:
    """A point or a comma, if all the numbers that have one reading agree on it."""
    marks = set()
    for text, shape in cells:
        typed = _in_ascii(text).rstrip("% ")
        if _AMBIGUOUS.fullmatch(typed):
            marks.add(_mark_if_whole(typed, shape))
        elif parts := _NUMBER.fullmatch(typed):
            has_decimals = parts["decimals"] is not None
            marks.add(typed[parts.end("whole")] if has_decimals else _OTHER_MARK.get(parts["gap"]))
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def _mark_if_whole(ambiguous: str, shape: inspect.Type) -> str | None:
    """As a whole number, `1,500` can only be 1500, but `1,000` can still be 1."""
    is_settled = isinstance(shape, inspect.IntType) and not ambiguous.endswith("000")
    return _OTHER_MARK[ambiguous[-4]] if is_settled else None


def _in_ascii(number: str) -> str:
    # Of compatibility forms only the full-width ones are digits: 10² is not 102.
    typed = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), number)
    return typed.replace("\u2212", "-").replace("\u2019", "'")


def _number(text: str, shape: inspect.Type, column: Column, point: str | None) -> int | float:
    typed = _in_ascii(text)
    if typed.endswith("%"):
        if not column.percent:
            raise CellError(f"{quoted(text)} is a percentage, and this column takes none")
        typed = typed[:-1].rstrip()
    if _AMBIGUOUS.fullmatch(typed):
        large, small = re.sub("[.,]", "", typed), number_text(Decimal(typed.replace(",", ".")))
        if not (point := _mark_if_whole(typed, shape) or point):
            raise CellError(f"{quoted(text)} could be {large} or {small}: write one of those")
        typed = small if point in typed else large
    if len(typed) > MAX_NUMBER_LENGTH or not (parts := _NUMBER.fullmatch(typed)):
        raise CellError(f"expected {expected(shape)}, not {quoted(text)}")
    whole = re.sub(r"\D", "", parts["whole"])
    number = Decimal(f"{parts['sign']}0{whole}.{parts['decimals'] or 0}{parts['exponent'] or ''}")
    if isinstance(shape, inspect.FloatType):
        return float(number)
    if number != int(number):
        is_share = column.percent and 0 < number < 1 and "%" not in text
        hint = f": did you mean {number_text(number * 100)}%?" if is_share else ""
        raise CellError(f"expected {expected(shape)}, not {quoted(text)}{hint}")
    return int(number)


def _spellings(shape: inspect.LiteralType, column: Column) -> dict[str, Any]:
    return {as_keyword(word): to for word, to in column.words.items()} | by_spelling(shape.values)


def _parts(text: str, item: inspect.Type, column: Column) -> list[str]:
    """Semicolons part a list. Keywords need no more than a space, even those of two words."""
    if len(text) > MAX_LIST_LENGTH:
        raise CellError(f"the list is over the limit of {MAX_LIST_LENGTH} characters")
    if not isinstance(item, inspect.LiteralType):
        return [part.strip() for part in text.split(";") if part.strip()]
    spellings = _spellings(item, column)
    parts: list[str] = []
    for word in re.findall(r"[^\s,;|/+]+", text):
        if parts and as_keyword(word) and as_keyword(parts[-1] + word) in spellings:
            parts[-1] += word
        else:
            parts.append(word)
    return parts
