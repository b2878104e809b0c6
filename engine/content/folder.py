"""Which file of a folder is which content. A file that was meant as content is never ignored."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from fracas.engine.content.findings import Findings
from fracas.engine.errors import FracasError, unknown
from fracas.engine.mode import AnyMode

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_UNREAD_SUFFIXES = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")
_DATA_SUFFIXES = (".toml", ".csv", ".tsv", ".xlsx", *_UNREAD_SUFFIXES)


def settings_name(mode: AnyMode) -> str:
    return f"{mode.name}.toml"


def table_name(mode: AnyMode, table: str) -> str:
    return f"{mode.table_prefix}{table}.csv"


def names_of(*modes: AnyMode) -> list[str]:
    """The usual name of each of their files."""
    return [
        name
        for mode in modes
        for name in (settings_name(mode), *(table_name(mode, table) for table in mode.tables))
    ]


def usual_name(file: Path, names: Iterable[str]) -> str | None:
    """`Wares.XLSX` stands for `wares.csv`."""
    suffix = file.suffix.lower()
    wanted = file.stem.casefold() + (".csv" if suffix in TABLE_SUFFIXES else suffix)
    return next((name for name in names if name.casefold() == wanted), None)


def listing(folder: Path) -> list[Path]:
    """Without hidden files, or the locks that spreadsheets keep beside an open one."""
    try:
        return sorted(file for file in folder.iterdir() if not file.name.startswith((".", "~")))
    except NotADirectoryError as error:
        raise FracasError(f"{str(folder)!r} is a file: give the folder that holds it") from error
    except FileNotFoundError as error:
        raise FracasError(f"there is no content folder {str(folder)!r}") from error
    except OSError as error:
        raise FracasError(f"cannot read {folder}: {error.strerror}") from error


def files_in(folder: Path, names: list[str], findings: Findings) -> dict[str, Path]:
    """The folder's content files, by their usual names."""
    files: dict[str, Path] = {}
    strays = []
    for file in listing(folder):
        if not (name := usual_name(file, names)):
            strays.append(file)
        elif name in files:
            findings.problem(file, f"{files[name].name} is here too: keep only one of them")
        else:
            files[name] = file
    absent = {Path(name).stem: name for name in names if name not in files}
    for file in strays:
        stem = file.name.casefold().partition(".")[0]
        is_for_a_table = absent.get(stem) == f"{stem}.csv"
        if file.suffix.lower() in _UNREAD_SUFFIXES:
            advice = "save it as .xlsx or .csv, and keep this one in another folder"
            findings.problem(file, f"{file.suffix} files are not read: {advice}")
        elif is_for_a_table or file.name.lower().removesuffix(".txt").endswith(_DATA_SUFFIXES):
            findings.problem(file, unknown("file", file.name, names))
        elif nearest := get_close_matches(stem, absent, n=1, cutoff=0.75):
            findings.note(file, f"it is not read, as {absent[nearest[0]]} would be")
    if not files and not findings.problems:
        findings.note(folder, f"it holds none of {', '.join(names)}, so the defaults apply")
    return files
