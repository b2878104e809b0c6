"""The parts of a full screen: banner, rules, key hints, columns and pages."""

from collections.abc import Sequence

from rich.text import Text

from fracas.clients.sdk.link import LinkState
from fracas.clients.terminal.text import fitted

LINK_LABELS = {
    LinkState.CONNECTING: Text("○ connecting", "yellow"),
    LinkState.ONLINE: Text("● online", "green"),
    LinkState.RECONNECTING: Text("○ reconnecting", "bold yellow"),
    LinkState.CLOSED: Text("○ offline", "red"),
}


def padded(lines: Sequence[Text], height: int) -> list[Text]:
    return [*lines[: max(0, height)], *(Text() for _ in range(height - len(lines)))]


def rule(width: int, label: Text | str = "") -> Text:
    line = Text.assemble(("── ", "bright_black"), label, " ") if label else Text()
    return line.append("─" * (width - line.cell_len), "bright_black")


def banner(width: int, title: str, state: LinkState) -> Text:
    link = LINK_LABELS[state]
    left = Text.assemble((" FRACAS ", "bold black on yellow"), " ", (title, "bold"))
    return Text.assemble(fitted(left, max(1, width - link.cell_len - 2)), " ", link)


def key_hints(*hints: tuple[str, str]) -> Text:
    """What can be typed, and what each does."""
    shown = (Text.assemble((keys, "bold"), (f" {effect}", "dim")) for keys, effect in hints)
    return Text.assemble(" ", Text("   ").join(shown))


def in_columns(items: Sequence[Text], width: int) -> list[Text]:
    """As many columns as fit, read downwards."""
    cell = max((item.cell_len for item in items), default=0) + 2
    rows = -(-len(items) // max(1, width // cell))
    return [Text().join(fitted(item, cell) for item in items[row::rows]) for row in range(rows)]


def page_of(lines: Sequence[Text], page: int, height: int) -> list[Text]:
    """All the lines if they fit, or else one page of them. After the last comes the first."""
    if len(lines) <= height:
        return list(lines)
    size = max(1, height - 1)
    pages = -(-len(lines) // size)
    page %= pages
    hint = key_hints(("more", f"turns the page ({page + 1} of {pages})"))
    return [*padded(lines[page * size :], size), hint]


def indented(lines: Sequence[Text]) -> list[Text]:
    return [Text.assemble(" ", line) for line in lines]
