"""What a route may ask about the app and the request that it is serving."""

from concurrent.futures import ThreadPoolExecutor

from flask import current_app, request

from model.trace import Tracer
from webapp.catalogue import Catalogue
from webapp.language import LANGUAGES
from webapp.limits import Limits


class Services:
    """One app's long-lived parts. None holds anything that another process would need."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.catalogue = Catalogue()
        self.tracer = Tracer(limits.cache_megabytes * 1_000_000)
        self.workers = ThreadPoolExecutor(limits.model_threads, "model")


def services() -> Services:
    return current_app.extensions["glassgpt"]


def language() -> str:
    """The address's `lang`, else the last one chosen in this browser, else the browser's own."""
    asked = [request.args.get("lang"), request.cookies.get("lang")]
    asked += [tag[:2].lower() for tag in request.accept_languages.values()]
    return next((name for name in asked if name in LANGUAGES), LANGUAGES[0])
