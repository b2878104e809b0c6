"""The installed modes. Ours register through the same entry point as a studio's own."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from fracas.engine.commands import EVENT_FORMAT, Setup
from fracas.engine.errors import FracasError, unknown
from fracas.engine.mode import AnyMode, Mode
from fracas.engine.options import check_options_type
from fracas.engine.teams import check_team_size


@cache
def installed_versions() -> dict[tuple[str, int], AnyMode]:
    """Every mode by its name and rules version, in that order.

    Raises `FracasError`, naming the culprit, if one cannot be loaded.
    """
    points = sorted(entry_points(group="fracas.modes"), key=lambda point: point.name)
    names = [point.name for point in points]
    versions: dict[tuple[str, int], AnyMode] = {}
    for point in points:
        if names.count(point.name) > 1:
            raise FracasError(f"two packages provide the mode {point.name!r}")
        mode = _load(point)
        # After a rollback `NAME` and `NAME.v1` may be the same version, and then `NAME` serves.
        versions.setdefault((mode.name, mode.rules_version), mode)
    return dict(sorted(versions.items()))


@cache
def installed_modes() -> dict[str, AnyMode]:
    """The newest version of every mode, by name."""
    return {mode.name: mode for mode in installed_versions().values()}


def find_mode(name: str) -> AnyMode:
    modes = installed_modes()
    if name not in modes:
        raise FracasError(unknown("mode", name, modes))
    return modes[name]


def chosen_modes(names: str | None) -> list[AnyMode]:
    """The modes that `--modes` names, with commas between, or else all."""
    wanted = installed_modes() if names is None else names.split(",")
    return [find_mode(name) for name in sorted({name.strip() for name in wanted})]


def rules_for(setup: Setup, versions: Mapping[tuple[str, int], AnyMode]) -> AnyMode:
    """The rules that a fight began with. Raises `FracasError` if they are not among `versions`."""
    if setup.event_format > EVENT_FORMAT:
        raise FracasError("it needs a newer Fracas")
    if mode := versions.get((setup.mode, setup.rules_version)):
        return mode
    others = " or ".join(str(version) for name, version in versions if name == setup.mode)
    installed = f"version {others} is" if others else "that mode is not"
    raise FracasError(
        f"it needs rules version {setup.rules_version} of {setup.mode!r}; {installed} installed"
    )


def _load(point: EntryPoint) -> AnyMode:
    """An entry point is named `NAME`, or `NAME.v1` for rules version 1."""
    try:
        mode = point.load()()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise FracasError(f"cannot load mode {point.name!r}: {cause}") from error
    name, _, version = point.name.rpartition(".v")
    if not (name and version.isdecimal()):
        name, version = point.name, ""
    if not isinstance(mode, Mode) or getattr(mode, "name", None) != name:
        raise FracasError(f"{point.value} is not a Mode whose name is {name!r}")
    if version and mode.rules_version != int(version):
        raise FracasError(
            f"{point.value} has rules_version {mode.rules_version}, so it cannot be {point.name!r}"
        )
    if missing := [field for field in ("title", "content_type") if not hasattr(mode, field)]:
        raise FracasError(f"{point.value} must declare its {' and '.join(missing)}")
    check_team_size(mode)
    check_options_type(mode)
    return mode
