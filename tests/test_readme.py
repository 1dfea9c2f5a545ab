import json
import re
import shlex
from urllib.parse import urlsplit

import pytest

from tests.server import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_first_request_gets_the_answer_shown(server):
    command, answer = re.search(
        r"```sh\n(curl .*?)```\s*```json(.*?)```", PAGES[0].read_text(), re.S
    ).groups()
    _, url, _, header, _, body = shlex.split(command.replace("\\\n", ""))
    response = server.post(urlsplit(url).path, data=body, headers=dict([header.split(": ")]))
    assert response.json() == json.loads(answer)


def test_every_page_is_listed():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
