"""The check that a mode keeps the promises of `fracas.engine.mode`, for its author's own tests."""

from fracas.engine.conformance.check import check_mode
from fracas.engine.conformance.data_checks import Nonconformance
from fracas.engine.conformance.recording import check_rules_version

__all__ = ["Nonconformance", "check_mode", "check_rules_version"]
