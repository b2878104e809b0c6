"""Tests that need a program skip without it, and say which."""

import shutil

import pytest


def lacking(what):
    pytest.skip(f"needs {what}")


def program(name):
    """The path of a program that this test cannot do without."""
    return shutil.which(name) or lacking(f"`{name}` on the PATH")
