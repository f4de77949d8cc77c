import socket

import pytest

from tests.texts import MARKUP

BODY = {"model": "poet", "prompt": "春"}


@pytest.mark.parametrize(
    "host",
    [
        "localhost:8000",
        "LOCALHOST",
        "127.0.0.1:1",
        "[::1]:8000",
        "school.example",
        socket.gethostname(),
    ],
)
def test_our_own_names_are_served(client, host):
    assert client.get("/api/models", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/models", "/static/icon.svg"])
@pytest.mark.parametrize(
    "host",
    ["other.example", "localhost.other.example", "127.0.0.1.example", "203.0.113.9", "[", "a b"],
)
def test_other_names_are_refused(client, host, path):
    response = client.get(path, environ_overrides={"HTTP_HOST": host})
    assert response.status_code == 403
    assert "--allow-host" in response.text


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost", 200),
        ("http://localhost:9", 403),
        ("http://other.example", 403),
        ("null", 403),
        ("", 403),
    ],
)
def test_a_post_must_come_from_our_origin(client, origin, status):
    response = client.post("/api/observe", json=BODY, headers={"Origin": origin})
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", None])
def test_a_post_must_be_json(client, kind):
    assert client.post("/api/observe", data="{}", content_type=kind).status_code == 415


@pytest.mark.parametrize("path", ["/", "/lessons/15", "/nothing", "/api/models"])
def test_scripts_come_from_our_origin_only(client, path):
    headers = client.get(path).headers
    assert "default-src 'self';" in headers["Content-Security-Policy"]
    assert "script-src" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_markup_in_an_address_never_reaches_the_page(client):
    for path in ("/observe", f"/{MARKUP}"):
        query = {"prompt": MARKUP, "model": MARKUP, "lang": MARKUP}
        assert "onerror" not in client.get(path, query_string=query).text
