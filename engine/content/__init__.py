"""A mode's content: `<mode>.toml`, and a spreadsheet for each of its tables.

All modes' files share one flat folder. A table there replaces the default one whole; a settings
file replaces only the settings that it names.
"""

from fracas.engine.content.loading import load_content

__all__ = ["load_content"]
