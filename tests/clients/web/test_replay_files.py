"""A replay file, opened on the page."""

import gzip
import json
from base64 import encodebytes

import pytest
from playwright.sync_api import expect

from tests.clients.web.locators import button, link
from tests.rig.server import fracas

pytestmark = pytest.mark.slow


def test_a_simulated_fight_opens_however_it_was_saved_and_a_bad_file_says_why(
    server, visit, audit, tmp_path
):
    file = tmp_path / "my.replay"
    assert fracas("simulate", "army", "--seed", 1, "--export", file).returncode == 0
    packed = file.read_bytes()
    text = gzip.decompress(packed).decode()
    header, *steps, _ = text.splitlines()
    winner = json.loads(steps[-1])["events"][-1]["winner"]
    name = json.loads(header)["setup"]["seats"][winner]["name"]
    page = visit(server, "#/replays", "phone")
    link(page, "Open a replay from a file").tap()

    def pick(body):
        file.write_bytes(body)
        page.get_by_label("Pick a file").set_input_files(file)

    for body, why in (
        (b"", "it is not a Fracas replay"),
        (packed[:-20], "it is damaged or cut short"),
        (text.replace('"version":1', '"version":2', 1).encode(), "it is in format 2"),
        (text[: len(header) + 99].encode(), "one of its lines is damaged"),
        ("\n".join([header, *steps[:-1]]).encode(), "its start or its end is missing"),
        (gzip.compress(bytes(65 * 2**20), 1), "it holds over 64 MiB"),
    ):
        pick(body)
        expect(page.locator(".notices")).to_contain_text(f"Cannot open my.replay: {why}")
    audit(page)
    for body in (packed, encodebytes(packed), text.replace("\n", "\r\n").encode("utf-16")):
        pick(body)
        position = page.get_by_role("slider", name="Position")
        position.fill(position.get_attribute("max"))
        expect(page.locator(".verdict")).to_contain_text(f"{name} wins!")
        button(page, "Close").tap()
