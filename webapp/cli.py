"""The `glassgpt` command. A command's module is imported only when it runs, to start quickly."""

import io
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module, metadata
from typing import Any, NoReturn

from model.refusal import Refusal
from webapp.language import LANGUAGES, system_language, words
from webapp.limits import MOST_CANDIDATES, limits_from_environment

COMMANDS = ("serve", "observe")
OWN_OPTIONS = ("-h", "--help", "--version")


def main() -> int:
    for stream in (sys.stdout, sys.stderr):  # a GBK or Latin-1 pipe cannot hold every character
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:])
    try:
        with suppress(KeyboardInterrupt):
            command = import_module(f"webapp.commands.{options.command}")
            command.run(options, limits_from_environment())
    except Refusal as refusal:
        print(f"glassgpt: {refusal.message(options.lang)}", file=sys.stderr)
        return 1
    return 0


def parse(arguments: list[str]) -> Namespace:
    """Read --lang first, since the help is written in that language."""
    first = ArgumentParser("glassgpt", add_help=False, allow_abbrev=False)
    first.add_argument("--lang", choices=LANGUAGES, default=system_language())
    chosen, rest = first.parse_known_args(arguments)
    if not rest or (rest[0].startswith("-") and rest[0] not in OWN_OPTIONS):
        rest = ["serve", *rest]
    return make_parser(words("terminal", chosen.lang)).parse_args(rest, chosen)


def make_parser(t: dict[str, Any]) -> ArgumentParser:
    class Parser(ArgumentParser):
        def error(self, message: str) -> NoReturn:  # argparse's own words are English
            super().error(t["mistake"].format(cause=message))

    about = t["help"]
    parser = Parser("glassgpt", description=about["glassgpt"], epilog=about["lang"])
    parser.add_argument("--version", action="version", version=metadata.version("glassgpt"))
    commands = parser.add_subparsers(dest="command", required=True)
    serve, observe = (
        commands.add_parser(name, help=about[name], description=about[name], epilog=about["lang"])
        for name in COMMANDS
    )

    serve.add_argument("--port", type=between(0, 65535, t), default=8000, help=about["port"])
    serve.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help=about["host"])
    serve.add_argument("--no-browser", action="store_true", help=about["no_browser"])
    serve.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help=about["allow_host"]
    )

    observe.add_argument("prompt", help=about["prompt"])
    observe.add_argument("--model", help=about["model"])
    observe.add_argument(
        "--top", type=between(1, MOST_CANDIDATES, t), default=10, help=about["top"]
    )
    observe.add_argument("--form", help=about["form"])
    observe.add_argument("--han", action="store_true", help=about["han"])
    observe.add_argument("--json", action="store_true", help=about["json"])
    return parser


def between(least: int, most: int, t: dict[str, Any]) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(t["between"].format(least=least, most=most))
        return int(text)

    return convert
