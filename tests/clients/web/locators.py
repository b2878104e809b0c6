import re


def button(page, name):
    """The buttons whose names start with a match of this pattern."""
    return page.get_by_role("button", name=re.compile(f"^{name}"))
