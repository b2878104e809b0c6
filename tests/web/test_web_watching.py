from playwright.sync_api import expect


def test_home_lists_live_fights(serve, visit):
    page = visit(serve(demo=True, pace_ms=300))
    expect(page.locator("a[href^='#/fight/']").first).to_be_visible()
