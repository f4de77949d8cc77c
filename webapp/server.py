"""The WSGI server: cheroot, set up for a room full of browsers."""

import errno
import socket
import sys

from cheroot import wsgi
from cheroot.server import HTTPConnection
from flask import Flask

from webapp.errors import AppRefusal
from webapp.limits import Limits

IDLE_CONNECTIONS = 2048  # each browser keeps up to six; cheroot's default is 10
WINDOWS_SOCKETS = 512  # with more, Python's select() fails there, and cheroot never recovers
OTHER_FILES = 3  # for each server thread: its connection, a database and a file being sent


class Connection(HTTPConnection):
    def close(self) -> None:
        """Drop what a browser left unread, or Python 3.13 and later print a traceback for it."""
        self.wfile.raw.close()
        super().close()


class Server(wsgi.Server):
    ConnectionClass = Connection
    bind_error: OSError | None = None

    def bind(self, family: int, type: int, proto: int = 0) -> socket.socket:
        """Cheroot turns a failure to bind into one long string; this keeps the cause."""
        try:
            return super().bind(family, type, proto)
        except OSError as error:
            self.bind_error = error
            raise

    def process_conn(self, conn: HTTPConnection) -> None:
        """Browsers connect ahead of need. A connection gets a thread only once it speaks."""
        if conn.last_used is None and self.can_add_keepalive_connection:
            self.put_conn(conn)
        else:
            super().process_conn(conn)


def most_idle(threads: int) -> int:
    """Connections that may be kept, with room left for those that the threads have in hand."""
    if sys.platform != "win32":
        import resource

        # macOS starts a program with 256 open files, and Linux with 1,024, but both grant more.
        now, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = IDLE_CONNECTIONS + OTHER_FILES * threads
        files = files if ceiling == resource.RLIM_INFINITY else min(files, ceiling)
        if now != resource.RLIM_INFINITY and now < files:
            resource.setrlimit(resource.RLIMIT_NOFILE, (files, ceiling))
        return files - OTHER_FILES * threads
    return WINDOWS_SOCKETS - 1 - threads  # one listens


def listen(app: Flask, host: str, port: int, limits: Limits) -> Server:
    server = Server((host, port), app, limits.server_threads, request_queue_size=1024)
    server.keep_alive_conn_limit = max(10, most_idle(limits.server_threads))
    server.max_request_header_size = limits.body_bytes
    if sys.platform == "win32":  # there a kept connection is noticed only when select() times out
        server.expiration_interval = 0.01
    try:
        server.prepare()
    except (OSError, UnicodeError):
        cause = server.bind_error.errno if server.bind_error else None
        # Windows answers "access denied" for a port that another program has reserved.
        code = "port_busy" if cause in (errno.EADDRINUSE, errno.EACCES) else "cannot_listen"
        other = port + 1 if 1024 <= port < 65535 else 8080
        raise AppRefusal(code, host=host, port=port, other=other) from None
    return server
