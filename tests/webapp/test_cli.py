import json
import os
import socket
import subprocess
import sys
import threading
import webbrowser
from http.client import HTTPConnection

import pytest

from scripts.serving import GLASSGPT
from tests.texts import COUPLET, GIRL
from webapp import cli
from webapp.commands import serve


def glassgpt(*arguments, encoding="utf-8", **variables):
    env = os.environ | {"PYTHONIOENCODING": encoding, "LC_ALL": "C.UTF-8"} | variables
    command = [*GLASSGPT, *arguments]
    return subprocess.run(command, capture_output=True, encoding=encoding, env=env, timeout=60)


def test_observe_prints_bars_and_picks_a_model_that_reads_the_prompt():
    assert "'东' 93 40.14%" in " ".join(glassgpt("observe", COUPLET).stdout.split())
    assert "' she' 361 54.21% █████" in " ".join(glassgpt("observe", GIRL).stdout.split())


def test_json_is_the_answer_of_the_api(client):
    flags = ["--model", "poet", "--top", "3", "--han", "--form", "五绝", "--json"]
    printed = json.loads(glassgpt("observe", "江水", *flags).stdout)
    request = {"model": "poet", "prompt": "江水", "top": 3, "scope": "han", "form": "五绝"}
    answer = client.post("/api/observe", json=request).json
    assert printed["tokens"] == answer["tokens"]
    for ours, theirs in zip(printed["candidates"], answer["candidates"], strict=True):
        assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize(("encoding", "shown"), [("gbk", "'牀' → '床'"), ("cp1252", "\\u5e8a")])
def test_output_survives_a_narrow_encoding(encoding, shown):
    result = glassgpt("observe", "牀前🦊\x1b[31m", encoding=encoding)
    assert (result.returncode, result.stderr) == (0, "")
    assert shown in result.stdout
    assert "\\U0001f98a" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["observe", "a", "--model", "gpt-9"], {}, "no model called “gpt-9”"),
        (["observe", "a", "--model", "gpt-9", "--lang", "zh"], {}, "没有名为“gpt-9”的模型"),
        (["observe", "a", "--top", "0"], {"LC_ALL": "", "LANG": "zh_CN.UTF-8"}, "1 到 100"),
        (["observe", "abc"], {"GLASSGPT_PROMPT_CHARACTERS": "2"}, "the limit is 2"),
        (["observe", "a"], {"GLASSGPT_BODY_BYTES": "1MB"}, "GLASSGPT_BODY_BYTES must be"),
        (["observe", "--lang", "zh"], {}, "参数有误"),
        (["--port", "70000"], {}, "from 0 to 65535"),
    ],
)
def test_mistakes_get_a_message_and_no_traceback(arguments, variables, message):
    result = glassgpt(*arguments, **variables)
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_a_busy_port_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = glassgpt("serve", "--port", str(port), "--no-browser")
    assert result.returncode == 1
    assert result.stderr.startswith(f"glassgpt: Port {port} is in use")


def test_with_no_command_it_serves_on_loopback_and_opens_the_browser(monkeypatch):
    opened, bound = [], []
    was_opened = threading.Event()

    def serve_until_interrupted(server):
        bound.append(server.bind_addr)
        was_opened.wait(30)
        raise KeyboardInterrupt

    monkeypatch.setattr(webbrowser, "open", lambda url: (opened.append(url), was_opened.set()))
    monkeypatch.setattr(serve.Server, "serve", serve_until_interrupted)
    monkeypatch.setattr(sys, "argv", ["glassgpt", "--port", "0"])
    assert cli.main() == 0
    assert opened == [f"http://127.0.0.1:{bound[0][1]}/"]
    assert bound[0][0] == "127.0.0.1"


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("megabytes", [2, 20])
def test_the_real_server_names_the_body_limit(server, chunked, megabytes):
    body = json.dumps({"model": "poet", "prompt": "a" * megabytes * 10**6}).encode()
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    headers = {"Content-Type": "application/json"}
    connection.request("POST", "/api/observe", iter([body]) if chunked else body, headers)
    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (413, "body_too_large")
    connection.close()


def test_a_huge_body_is_refused_before_it_is_sent(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=5)
    connection.request("POST", "/api/observe", headers={"Content-Length": str(10**10)})
    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (413, "body_too_large")
    connection.close()
