import re
import time


def button(page, name):
    """The buttons whose names start with a match of this pattern."""
    return page.get_by_role("button", name=re.compile(f"^{name}"))


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def tap(locator):
    """Touches the screen where an element is, whatever may cover it."""
    locator.wait_for()
    settle(locator.page)
    locator.page.touchscreen.tap(*middle(locator))


def settle(page):
    """Waits until the page takes taps again."""
    page.locator(".tapped").wait_for(state="detached")


def middle(locator):
    """Where on the screen an element is, once it is in view."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Thumb:
    """Taps by position. Each tap carries its own time, so a slow machine changes nothing."""

    def __init__(self, page):
        self._page = page
        self._devtools = page.context.new_cdp_session(page)

    def tap(self, locator):
        locator.wait_for()
        settle(self._page)
        self._at, self._when = middle(locator), time.time()
        self._touch()

    def tap_again(self, locator=None):
        """A fifth of a second after the last tap, and in the same place unless given another."""
        settle(self._page)
        self._at, self._when = middle(locator) if locator else self._at, self._when + 0.2
        self._touch()

    def _touch(self):
        x, y = self._at
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": self._when}
            self._devtools.send("Input.dispatchTouchEvent", touch)
