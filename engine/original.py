"""Tables that a game had in its code before they became content."""

from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

EntryT = TypeVar("EntryT")


class Original(dict[str, EntryT], Generic[EntryT]):
    """A content field's default. Fights stored without the field use it, so it never changes.

    With `omit_defaults`, content that holds this very object is sent and stored without it. So
    clients and nodes of 0.1.0, which refuse unknown fields, can play until a designer changes it.
    """

    @classmethod
    def read(cls, folder: Path, field: str, entry_type: Any) -> "Original[EntryT]":
        tables = msgspec.json.decode((folder / "original.json").read_bytes())
        return cls(msgspec.convert(tables[field], dict[str, entry_type]))

    def replace_if_equal(self, content: msgspec.Struct, field: str) -> None:
        if getattr(content, field) == self:
            msgspec.structs.force_setattr(content, field, self)

    def changes_in(self, table: dict[str, EntryT]) -> Any:
        """The entries that are new or tuned, as plain data."""
        changed = {name: table[name] for name in sorted(table) if table[name] != self.get(name)}
        return msgspec.json.decode(msgspec.json.encode(changed))
