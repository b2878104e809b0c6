import warnings

import pytest

from fracas.engine.errors import ContentWarning


@pytest.fixture(autouse=True)
def no_unexpected_warning():
    with warnings.catch_warnings(action="error", category=ContentWarning):
        yield
