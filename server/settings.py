"""All of a server's settings in one struct. `actors/settings.py` says how one is declared.

Each layer declares the settings that it reads, and `Settings` inherits them, so it can be handed to
any layer as it is. None of these classes has a repr, since keys and passwords are among the values.
"""

import inspect
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

import msgspec

from fracas.actors.settings import Flag, Timing
from fracas.engine.errors import FracasError, unknown
from fracas.net.settings import Access, Limits

LogLevel = Literal["debug", "info", "warning", "error"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Cluster:
    HEADING = "Cluster"

    bus: Annotated[str | None, Flag("A nats:// URL, or several with commas between.")] = None
    lease_seconds: Annotated[float, Flag("A node silent this long loses its fights.", 0.5, 600)] = (
        2.5
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings(Limits, Access, Timing, Cluster):
    HEADING = "Options"

    host: Annotated[str, Flag("The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, Flag("The port; 0 picks a free one.", 0, 65535)] = 8765
    admin_port: Annotated[
        int | None, Flag("The port of the backend's HTTP API; 0 picks a free one.", 0, 65535)
    ] = None
    admin_host: Annotated[str, Flag("The address that the HTTP API listens on.")] = "127.0.0.1"
    webhook_url: Annotated[str | None, Flag("Where webhooks are sent.")] = None
    webhook_secret: Annotated[
        str | None, Flag("The whsec_ secret that signs them, or several with commas between.")
    ] = None
    db: Annotated[str, Flag("A SQLite file, :memory:, or a postgresql:// URL.")] = "fracas.db"
    modes: Annotated[str | None, Flag("Serve only these modes, with commas between.")] = None
    content: Annotated[
        Path | None, Flag("A folder of content files that override the defaults.", metavar="DIR")
    ] = None
    demo: Annotated[bool, Flag("Keep bot fights of every mode running.")] = False
    retention_days: Annotated[
        float | None, Flag("Delete fights this long after their end.", 0, 36_500)
    ] = None
    public_metrics: Annotated[bool, Flag("Serve /metrics to anyone.")] = False
    stop_delay_seconds: Annotated[
        float, Flag("After SIGTERM, serve this long with /readyz failing.", 0, 600)
    ] = 1
    log_level: Annotated[LogLevel, Flag("The least that is logged.")] = "info"

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Raises `FracasError`, naming the setting, for a wrong name, type or range."""
        known = {setting.name: setting for setting in declared()}
        for name, value in values.items():
            if name not in known:
                raise FracasError(unknown("setting", name, known))
            values[name] = known[name].check(value)
        settings = cls(**values)
        settings.proxy_networks()
        return settings


class Setting(NamedTuple):
    name: str
    type: Any
    flag: Flag
    default: Any
    heading: str

    def check(self, value: Any) -> Any:
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif isinstance(value, list | tuple):
            value = ",".join(map(str, value))
        try:
            value = msgspec.convert(value, self.type, dec_hook=lambda kind, text: kind(text))
        except msgspec.ValidationError as error:
            raise FracasError(f"{self.name}: {error}") from None
        least, most = self.flag.min, self.flag.max
        # The comparisons are negated so that NaN fails them.
        if value is not None and least is not None and not value >= least:
            raise FracasError(f"{self.name} must be at least {least}, not {value}")
        if value is not None and most is not None and not value <= most:
            raise FracasError(f"{self.name} must be at most {most}, not {value}")
        return value


def declared() -> Iterator[Setting]:
    """Every setting, in the order of `--help`."""
    for group in reversed(Settings.__mro__):
        members = vars(group)
        for name, annotation in inspect.get_annotations(group).items():
            kind, flag = get_args(annotation)
            yield Setting(name, kind, flag, members[name], members["HEADING"])
