"""Tests that need a program skip without it, except in CI."""

import os
import shutil

import pytest


def lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


def program(name):
    """The path of a program that this test cannot do without."""
    return shutil.which(name) or lacking(f"`{name}` on the PATH")
