"""Start a real server on a free loopback port, for the tests and benchmarks."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psutil

from scripts.chromium import LAN_NAME

GLASSGPT = (sys.executable, "-m", "webapp")


@dataclass(frozen=True)
class Running:
    port: int
    pid: int

    @property
    def lan_url(self) -> str:
        return f"http://{LAN_NAME}:{self.port}"


@contextmanager
def serving(command: Sequence[str] = GLASSGPT, **options: Any) -> Iterator[Running]:
    flags = ["--port", "0", "--no-browser", "--allow-host", LAN_NAME]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, **options) as process:
        try:
            assert process.stdout
            address = re.search(rb"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert address, "the server did not start"
            yield Running(int(address[1]), process.pid)
        finally:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.terminate()  # run.py, and launchers on Windows, start the server as a child
            process.terminate()
