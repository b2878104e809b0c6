"""The installed modes. Ours register through the same entry point as a studio's own."""

from functools import cache
from importlib.metadata import entry_points

from fracas.engine.errors import FracasError, unknown
from fracas.engine.mode import AnyMode, Mode


@cache
def installed_modes() -> dict[str, AnyMode]:
    """Every mode by name. Raises `FracasError`, naming the culprit, if one cannot be loaded."""
    modes: dict[str, AnyMode] = {}
    for point in sorted(entry_points(group="fracas.modes"), key=lambda point: point.name):
        try:
            mode = point.load()()
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise FracasError(f"cannot load mode {point.name!r}: {cause}") from error
        if not isinstance(mode, Mode) or getattr(mode, "name", None) != point.name:
            raise FracasError(f"{point.value} is not a Mode whose name is {point.name!r}")
        if missing := [name for name in ("title", "content_type") if not hasattr(mode, name)]:
            raise FracasError(f"{point.value} must declare its {' and '.join(missing)}")
        if point.name in modes:
            raise FracasError(f"two packages provide the mode {point.name!r}")
        modes[point.name] = mode
    return modes


def find_mode(name: str) -> AnyMode:
    modes = installed_modes()
    if name not in modes:
        raise FracasError(unknown("mode", name, modes))
    return modes[name]
