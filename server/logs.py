"""The logs of `fracas serve`, on standard error: text on a terminal, and JSON lines elsewhere."""

import logging
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import structlog
from structlog.typing import Processor

from fracas.actors import log


class _Stderr:
    """A full disk or a closed pipe loses log lines, and must not stop the fights."""

    def write(self, line: str) -> None:
        with suppress(OSError, ValueError):
            sys.stderr.write(line + "\n")

    debug = info = warning = error = critical = write


def configure(level: str) -> None:
    common: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    # Tracebacks are plain, because rich ones show local variables, such as tokens and seeds.
    rendering: list[Processor] = (
        [
            structlog.dev.ConsoleRenderer(
                exception_formatter=structlog.dev.plain_traceback, repr_native_str=True
            )
        ]
        if sys.stderr.isatty()
        else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    )
    structlog.configure(
        processors=[*common, *rendering],
        wrapper_class=structlog.make_filtering_bound_logger(
            logging.getLevelNamesMapping()[level.upper()]
        ),
        logger_factory=_Stderr,
        cache_logger_on_first_use=True,
    )
    # Libraries' log records and Python's warnings are written in the same format.
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=common,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *rendering],
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[libraries], force=True)
    warnings.showwarning = lambda message, *_where: logging.warning("%s", message)


def database_error_log() -> Callable[[str], None]:
    """Logs each cause once a minute, since an outage fails every query in the same way."""

    @lru_cache(maxsize=64)
    def log_once(cause: str, minute: float) -> None:
        log.error("database error", cause=cause)

    return lambda cause: log_once(cause, time.monotonic() // 60)
