"""The check that a mode keeps the promises of `fracas.engine.mode`, for its author's own tests."""

from fracas.engine.conformance.check import check_mode
from fracas.engine.conformance.data_checks import Nonconformance

__all__ = ["Nonconformance", "check_mode"]
