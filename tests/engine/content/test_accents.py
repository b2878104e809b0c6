"""Text is measured before it is normalised, which takes minutes for a long run of accents."""

import pytest

from fracas.engine.content.findings import UnreadableError
from fracas.engine.content.shapes import as_keyword
from fracas.engine.content.source import MAX_ACCENTS, plain


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73", "\uff9e\u0316", "\u0301\u200b\u0316"])
def test_a_long_run_of_marks_is_refused_with_its_place(marks):
    with pytest.raises(UnreadableError, match="after 'Ash', a letter has over 30 accents"):
        plain("Ash" + marks * 100_000)


def test_real_accents_are_composed():
    assert plain("Vie\u0323\u0302t " * 100) == "Việt " * 100
    assert len(plain("x" + "\u0301" * MAX_ACCENTS)) == 1 + MAX_ACCENTS


def test_a_long_text_is_no_keyword():
    assert as_keyword("Fire\u0301") == "fire" != as_keyword("fire" + "\u0301\u0316" * 200)
