"""The server's log: an event and its fields, as in `log.info("fight ended", fight=fight)`.

Lines go to structlog if the program has configured it, as `fracas serve` does. In any other program
they go to the standard logger `fracas`, since structlog's defaults would print every line on
standard output, with the local variables of each traceback.
"""

import logging
from contextvars import ContextVar
from functools import partial
from typing import Any

import structlog

# A server's tasks inherit this, so each server in a process has its own level.
least_level = ContextVar("least_level", default=logging.DEBUG)

_structured = structlog.get_logger()
_standard = logging.getLogger("fracas")


def _write(level: int, event: str, /, **fields: Any) -> None:
    if level < least_level.get():
        return
    if structlog.is_configured():
        _structured.log(level, event, **fields)
    else:
        error = fields.pop("exc_info", None)
        _standard.log(level, "%s %r", event, fields, exc_info=error)


debug = partial(_write, logging.DEBUG)
info = partial(_write, logging.INFO)
warning = partial(_write, logging.WARNING)
error = partial(_write, logging.ERROR)
