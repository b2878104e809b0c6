"""A studio's own game on the page: its drawing, the plain view and its accounts."""

import time

import jwt
import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import button, tap
from tests.rig import tandem
from tests.rig.manual import ROOT, examples
from tests.rig.server import Server, fracas

KEY = "k" * 32
MODES = """
from pathlib import Path
from fracas.engine.errors import BadLoadout
from scuffle import Scuffle
from tandem import Tandem

class Drawn(Scuffle):
    name = title = "drawn"
    drawing = Path(__file__).with_name("drawn.js")

class Broken(Scuffle):
    name = title = "broken"
    drawing = Path(__file__).with_name("broken.js")

class Missing(Scuffle):
    name = title = "missing"
    drawing = Path(__file__).with_name("missing.js")

class Bare(Tandem):
    name = title = "bare"
    drawing = None

    def loadout(self, content, wish, level):
        loadout = wish or {"deck": ["ace", "king"], "sleeve": {"size": 2}}
        if loadout["sleeve"]["size"] > 5:
            raise BadLoadout(f"{loadout} is too big")
        return loadout
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    (folder / "studio.py").write_text(MODES)
    (folder / "drawn.js").write_text(examples("docs/drawing.md", "js")[0])
    (folder / "broken.js").write_text("export default () => ({});")
    (info := folder / "studio-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: studio\nVersion: 1.0\n")
    points = [f"{name} = studio:{name.title()}" for name in ("drawn", "broken", "missing", "bare")]
    (info / "entry_points.txt").write_text("\n".join(["[fracas.modes]", *points]))
    return {"PYTHONPATH": f"{folder}:{tandem.FOLDER}:{ROOT / 'examples/scuffle'}"}


@pytest.fixture(scope="module")
def server(tmp_path_factory, installed):
    options = {"modes": "drawn,broken,bare", "guests": False, "jwt_key": KEY, "turn_seconds": 600}
    server = Server(tmp_path_factory.mktemp("server"), env=installed, **options).start()
    yield server
    server.kill()


def token(player, seconds=3600, **claims):
    return jwt.encode({"sub": player, "aud": "fracas", "exp": time.time() + seconds, **claims}, KEY)


@pytest.mark.slow
def test_a_link_signs_in_and_the_manuals_drawing_is_played(server, visit):
    page = visit(server, f"#/play/drawn?token={token('ada', name='Ada', level=9)}", "phone")
    expect(page.locator(".setup")).to_contain_text(
        "Signed in as AdaYour account sets your level: 9"
    )
    assert page.url.endswith("#/play/drawn")
    expect(page.locator(".notices")).to_contain_text("Broken is in the plain view")
    tap(button(page, "Fight bots"))
    expect(page.locator(".control-panel.open")).to_be_visible()
    page.reload()
    lives = page.locator(".lives")
    expect(page.locator(".control-panel.open")).to_be_visible()
    expect(lives).to_contain_text("Ada: ")
    expect(lives).not_to_have_css("padding", "0px")
    before = lives.text_content()
    tap(button(page, "Jab").first)
    expect(lives).not_to_have_text(before)


@pytest.mark.slow
def test_a_token_is_asked_for_and_the_plain_view_has_readable_fields(server, visit, audit):
    page = visit(server, "#/play/bare", "phone")
    tap(button(page, "Fight bots"))
    field = page.get_by_label("Sign-in token")
    field.fill(token("bo", seconds=-3600))
    tap(button(page, "Sign in"))
    expect(page.locator(".notices")).to_contain_text("expired")
    field.fill(token("bo", name="Bo"))
    tap(button(page, "Sign in"))
    expect(page.get_by_text("Signed in as Bo")).to_be_visible()

    expect(page.get_by_label("Deck")).to_have_value("ace, king")
    page.get_by_label("Deck").fill("ace,  queen, ")
    page.get_by_label("Size").fill("big")
    expect(page.get_by_role("alert")).to_have_text("Type a number.")
    audit(page)
    page.get_by_label("Size").fill("6")
    tap(button(page, "Fight bots"))
    expect(page.locator(".notices")).to_contain_text("['ace', 'queen'], 'sleeve': {'size': 6}")
    page.get_by_label("Size").fill("5")
    tap(button(page, "Fight bots"))
    expect(page.get_by_label("Only you see").get_by_role("listitem")).to_have_count(3)
    audit(page)

    page.go_back()
    tap(button(page, "Sign out"))
    expect(page.get_by_label("Your name")).to_be_visible()
    assert "eyJ" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_server_does_not_start_without_a_drawing_that_a_mode_names(installed, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", installed["PYTHONPATH"])
    done = fracas("serve", "--modes", "missing", "--db", ":memory:", "--port", 0)
    assert done.returncode != 0
    assert "missing's drawing cannot be read" in done.stderr
    assert "Traceback" not in done.stderr
