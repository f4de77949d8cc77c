"""Keep other web sites from using this server through a visitor's browser."""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from webapp.errors import AppRefusal

POLICY = "; ".join(
    [
        "default-src 'self'",
        "style-src-attr 'unsafe-inline'",  # formulas and bars carry their own sizes
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def protect(app: Flask, allowed_hosts: Iterable[str]) -> None:
    own = socket.gethostname()
    given = ("localhost", own, f"{own.partition('.')[0]}.local", *allowed_hosts)
    names = {host_name(name) for name in given} - {""}

    @app.before_request
    def check_request() -> None:
        if (request.content_length or 0) > app.config["MAX_CONTENT_LENGTH"]:
            abort(413)  # first, because after any other refusal the server reads the whole body
        name = host_name(request.host)
        if name not in names and not is_own_address(name):  # DNS rebinding
            raise AppRefusal("unknown_host", 403, host=name)
        if request.method == "POST":
            check_post()

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response


def check_post() -> None:
    """Another site's form cannot send JSON, and its scripts cannot hide their Origin."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
        raise AppRefusal("foreign_origin", 403)
    if request.mimetype != "application/json":
        raise AppRefusal("not_json", 415)


def host_name(host: str) -> str:
    """The host without its port, brackets or capitals; empty if it is malformed."""
    try:
        return (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


def is_own_address(name: str) -> bool:
    """Only an address of this machine can be bound. Binding sends nothing."""
    try:
        address = ipaddress.ip_address(name)
        if not address.is_loopback:
            family = socket.AF_INET if address.version == 4 else socket.AF_INET6
            with socket.socket(family, socket.SOCK_DGRAM) as probe:
                probe.bind((name, 0))
    except (ValueError, OSError):
        return False
    return not (address.is_unspecified or address.is_multicast)
