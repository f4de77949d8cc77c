"""Model work runs on a few threads, since each thread that does any keeps megabytes for itself."""

from collections.abc import Callable
from functools import wraps

from flask import Response, copy_current_request_context

from webapp.context import services
from webapp.schemas import Body, read_body


def on_worker(
    schema: type[Body],
) -> Callable[[Callable[[Body], Response]], Callable[[], Response]]:
    """Check the body first, so that a slow or faulty request never holds up a worker."""

    def decorate(route: Callable[[Body], Response]) -> Callable[[], Response]:
        @wraps(route)
        def queued() -> Response:
            body = read_body(schema)
            return services().workers.submit(copy_current_request_context(route), body).result()

        return queued

    return decorate
