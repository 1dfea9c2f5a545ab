"""The page at /docs, which is a client of whichever server it came from."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.mark.parametrize("prefix", ["", "/games/yatzy"])
def test_the_page_calls_its_own_server(server, prefix):
    home, strays = server.url + prefix, []

    def proxy(route):
        if route.request.url.startswith(f"{home}/"):
            route.fulfill(response=route.fetch(url=route.request.url.replace(home, server.url)))
        else:
            strays.append(route.request.url)
            route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/*", proxy)
        page.goto(f"{home}/docs#/advice/getAdvice")
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".request-url pre")).to_have_text(f"{home}/v1/advice")
        expect(page.locator(".live-responses-table")).to_contain_text("expected_score")
    assert strays == []
