import re
from urllib.parse import urljoin

import pytest


@pytest.mark.parametrize(("path", "status"), [("/healthz", "ok"), ("/readyz", "ready")])
def test_probes(api, path, status):
    assert api.get(path) == {"status": status}
    assert api.response.headers["Cache-Control"] == "no-store"


def test_metrics_name_the_route_and_not_the_url(api):
    api.get("/v1/daily/2026-01-15")
    text = api.get("/metrics")
    assert "/v1/daily/" in text
    assert "2026-01-15" not in text


def test_the_documents_browser_loads_from_this_server_alone(client):
    with client.get("/docs") as page:
        links = [urljoin("/docs", link) for link in re.findall('(?:src|href)="(.*?)"', page.text)]
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert len(links) >= 3
    for link in links:
        assert link.startswith("/docs/")
        with client.get(link) as response:
            assert response.status_code == 200
