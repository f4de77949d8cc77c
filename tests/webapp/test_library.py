import io
import json
import os
import shutil
import socket
import zipfile
from pathlib import Path

import pytest

from model.loading import PRETRAINED, load_model
from tests.checkpoints import FAMILIES, bpe_train, check_family, copy_of, mllm_bytes, random_mllm
from tests.mock_hub import files_in
from tests.texts import MARKUP
from webapp.app import create_app
from webapp.library.delivery import safe_name
from webapp.limits import Limits

QWEN = files_in(FAMILIES / "qwen3")
STORED = Path(__file__).parents[1] / "stored"


def add(client, source):
    """The last line of the stream, or the refusal."""
    response = client.post("/api/library/add", json={"source": str(source)})
    return json.loads(response.data.splitlines()[-1])


def upload(client, files, headers=None, **fields):
    parts = [(io.BytesIO(data), name) for name, data in files.items()]
    return client.post("/api/library/upload", data={"files": parts, **fields}, headers=headers)


def added(client):
    return [model["id"] for model in client.get("/api/models").json["models"]][3:]


def leftovers(tmp_path):
    return [file for file in (tmp_path / "data").rglob("*") if file.is_file()]


def catalogue(client):
    return client.application.extensions["glassgpt"].catalogue


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def test_a_folder_is_copied_and_outlives_its_source_and_the_server(fresh, tmp_path):
    source = copy_of("llama", tmp_path / "课程 一")
    (source / "model_minimind.py").write_text("raise SystemExit")
    preview = fresh.post("/api/library/preview", json={"source": f'"{source}" '}).json
    assert (preview["id"], leftovers(tmp_path)) == ("课程 一", [])
    assert add(fresh, source) == {"stage": "done", "id": "课程 一"} | dict.fromkeys(
        ["at", "total"], preview["bytes"]
    )
    shutil.rmtree(source)
    check_family(
        catalogue(create_app(data=tmp_path / "data").test_client()).get("课程 一"), "llama"
    )
    assert not any(file.suffix == ".py" for file in leftovers(tmp_path))


def test_every_route_takes_an_added_model(fresh):
    upload(fresh, {"lab/model.bin": mllm_bytes()})
    add(fresh, FAMILIES / "qwen3_moe")
    for model, source in [("lab", {"prompt": "鑫"}), ("qwen3_moe", {"ids": [1, 2]})]:
        for route in ("observe", "attention/thumbnails", "sample", "generate"):
            response = fresh.post(f"/api/{route}", json={"model": model, **source})
            assert (response.status_code, b'"error"' in response.data) == (200, False)


def test_a_model_with_a_tokenizer_is_offered_prompts_that_show_a_circuit(fresh):
    add(fresh, PRETRAINED / "storyteller")
    add(fresh, FAMILIES / "gpt2")
    *_, reader, bare = (m["card"] for m in fresh.get("/api/models?lang=zh").json["models"])
    assert [pair["label"] for pair in reader["pairs"]] == ["饮料给了谁", "重复一串词"]
    assert (reader["examples"][0]["prompt"], bare["pairs"]) == (reader["pairs"][0]["prompt"], [])


def test_without_a_start_token_a_pick_after_an_empty_prompt_keeps_what_was_read(fresh):
    upload(fresh, {"lab.bin": mllm_bytes()})
    seen = fresh.post("/api/observe", json={"model": "lab", "prompt": ""}).json
    assert seen["branch"] == {"prompt": "", "add": [2]}
    seen = fresh.post("/api/observe", json={"model": "lab", "prompt": "鑫a", "position": 0}).json
    assert seen["branch"] == {"prompt": "", "add": [0xE9 + 4]}


def test_a_clash_gets_a_number_and_any_name_is_safe(fresh, tmp_path):
    names = ["Poet", "lab", "LAB", MARKUP, "../../x", "con", "a\r\nb"]
    ids = [upload(fresh, {"../model.bin": mllm_bytes()}, name=name).json["id"] for name in names]
    assert ids == added(fresh) == ["Poet-2", "lab", "LAB-2", MARKUP, "../../x", "con", "ab"]
    assert {file.parent.parent for file in leftovers(tmp_path)} == {tmp_path / "data" / "models"}
    assert MARKUP not in fresh.get("/models").text
    for id in ids:
        assert fresh.get("/api/library/export", query_string={"model": id}).data == mllm_bytes()


@pytest.mark.parametrize("name", ["", "..", "NUL.bin", "a:b", "x" * 300, "C:\\a/b", "模型.bin"])
def test_file_names_are_safe_on_windows_too(name):
    safe = safe_name(name)
    assert not set(safe) & set('\\/:*?"<>|')
    assert 0 < len(safe.encode()) <= 255
    assert safe.partition(".")[0].lower() not in ("", "nul")


@pytest.mark.parametrize(
    "files",
    [
        QWEN,
        {f"tiny/{name}": data for name, data in QWEN.items()},
        {"tiny.zip": zipped(QWEN)},
        {
            "a.zip": zipped(
                {f"x/{n}": d for n, d in QWEN.items()} | {"__MACOSX/x/._model.safetensors": b"0"}
            )
        },
    ],
    ids=["files", "folder", "zip", "zip from a Mac"],
)
def test_uploads(fresh, files):
    check_family(catalogue(fresh).get(upload(fresh, files).json["id"]), "qwen3")


def test_files_under_the_names_that_people_have(fresh, tmp_path):
    merges, vocabulary = bpe_train("the cat and the hat " * 3)
    (tmp_path / "LAB.BIN").write_bytes(random_mllm(101 + len(merges)))
    (tmp_path / "bpe_vocab (1).txt").write_text(vocabulary)
    copy_of("qwen3", tmp_path / "models--owner--tiny" / "snapshots" / ("0" * 40))
    assert catalogue(fresh).get(add(fresh, tmp_path / "LAB.BIN")["id"]).tokenizer.kind == "bpe"
    assert add(fresh, tmp_path / "models--owner--tiny")["id"] == "tiny"
    assert upload(fresh, {"weights.dat": mllm_bytes()}, name="dat").json["id"] == "dat"


def test_exports_open_again(fresh, tmp_path):
    merges, vocabulary = bpe_train("the cat and the hat " * 3)
    files = {"model_bpe.bin": random_mllm(101 + len(merges)), "bpe_vocab.txt": vocabulary.encode()}
    upload(fresh, files, name="bpe")
    for id, format in [("bpe", "mllm"), ("bpe", "huggingface"), ("poet", "huggingface")]:
        data = fresh.get("/api/library/export", query_string={"model": id, "format": format}).data
        again = upload(fresh, {"again.zip": data}).json["id"]
        a, b = (
            fresh.post("/api/observe", json={"model": m, "prompt": "the 春"}).json
            for m in (id, again)
        )
        assert a["candidates"] == b["candidates"]
    assert (
        fresh.get("/api/library/export?model=poet&format=mllm").json["error"]["code"]
        == "not_for_mllm"
    )


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({}, "no_model_here"),
        ({"notes.txt": b"hello"}, "no_model_here"),
        ({"model.bin": mllm_bytes()[:999]}, "truncated"),
        ({"model.bin": mllm_bytes()[:-4] + b"\xff" * 4}, "not_finite"),
        ({"full_sft_768.pth": zipped({"a/data.pkl": os.urandom(9000)})[:4096]}, "pickled"),
        ({"model.safetensors": QWEN["model.safetensors"]}, "missing_file"),
        (QWEN | {"tokenizer.json": b"{}"}, "bad_json"),
        ({"训练前.bin": mllm_bytes(), "训练后.bin": random_mllm()}, "several_models"),
        ({"a.zip": zipped({"a b.bin": mllm_bytes(), "A_B.BIN": random_mllm()})}, "several_models"),
        ({"a.zip": zipped(QWEN)[:-30]}, "bad_zip"),
        ({"a.zip": zipped({"a/model.bin": b"1", "b/model.bin": b"2"})}, "several_models"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_upload_leaves_nothing_behind(fresh, tmp_path, files, code):
    response = upload(fresh, files, name="x") if files else fresh.post("/api/library/upload")
    assert (response.status_code, response.json["error"]["code"]) == (400, code)
    assert leftovers(tmp_path) == added(fresh) == []


def test_limits_are_named_before_anything_is_copied(tmp_path):
    limits = Limits(model_megabytes=10, upload_megabytes=1)
    client = create_app(limits, data=tmp_path / "data").test_client()
    assert "GLASSGPT_MODEL_MEGABYTES" in add(client, PRETRAINED / "poet")["error"]["message"]
    assert (
        "GLASSGPT_MODEL_MEGABYTES"
        in upload(client, {"a.zip": zipped({"model.bin": bytes(30_000_000)})}).text
    )
    assert "GLASSGPT_UPLOAD_MEGABYTES" in upload(client, {"model.bin": bytes(1_000_001)}).text
    assert leftovers(tmp_path) == []


def test_the_model_used_longest_ago_is_unloaded_to_make_room(tmp_path):
    client = create_app(Limits(model_megabytes=45), data=tmp_path).test_client()
    a, b, c = (add(client, PRETRAINED / "poet")["id"] for _ in range(3))
    first = {id: catalogue(client).get(id) for id in (a, b, a, c)}
    assert catalogue(client).get(a) is first[a]
    assert catalogue(client).get(b) is not first[b]


def test_removing_deletes_our_copy_only(fresh, tmp_path):
    add(fresh, copy_of("qwen3", tmp_path / "mine"))
    assert fresh.post("/api/observe", json={"model": "mine", "ids": [1]}).status_code == 200
    assert fresh.post("/api/library/remove", json={"model": "mine"}).status_code == 200
    assert fresh.post("/api/observe", json={"model": "mine", "ids": [1]}).status_code == 404
    assert leftovers(tmp_path) == []
    check_family(load_model(tmp_path / "mine"), "qwen3")
    assert (
        fresh.post("/api/library/remove", json={"model": "poet"}).json["error"]["code"]
        == "not_removable"
    )


def test_a_model_damaged_later_is_explained_and_can_be_removed(fresh, tmp_path):
    add(fresh, FAMILIES / "qwen3")
    next(file for file in leftovers(tmp_path) if file.suffix == ".safetensors").write_bytes(b"")
    assert (added(fresh), fresh.get("/observe").status_code) == ([], 200)
    assert "is empty" in fresh.get("/api/library").json["models"][-1]["problem"]
    assert fresh.post("/api/library/remove", json={"model": "qwen3"}).status_code == 200


def test_a_stored_model_whose_id_a_later_release_bundles_is_still_there(tmp_path):
    data = shutil.copytree(STORED / "format-1", tmp_path / "data")
    (record,) = data.glob("models/qwen3-*/glassgpt.json")
    record.write_text(record.read_text().replace('"qwen3"', '"tiny-moe"'))
    check_family(catalogue(create_app(data=data).test_client()).get("tiny-moe-2"), "qwen3")


def test_a_data_folder_of_format_1_opens(tmp_path):
    """tests/stored/format-1 is as that release wrote it. It must never be changed."""
    client = create_app(data=shutil.copytree(STORED / "format-1", tmp_path / "data")).test_client()
    assert added(client) == ["课程 一", "qwen3"]
    check_family(catalogue(client).get("课程 一"), "gpt2")
    check_family(catalogue(client).get("qwen3"), "qwen3")


@pytest.mark.parametrize(
    "visitor",
    [
        {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}},
        {"headers": {"X-Forwarded-For": "192.0.2.7"}},
        {"headers": {"Host": "school.example"}},
    ],
    ids=["another computer", "a proxy's header", "a proxy's name"],
)
def test_only_the_host_manages_models(app, client, visitor):
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/library")]
    assert len(rules) == 6
    for rule in rules:
        method = "POST" if "POST" in rule.methods else "GET"
        response = client.open(rule.rule, method=method, json={}, **visitor)
        assert (response.status_code, response.json["error"]["code"]) == (403, "host_only")
    assert '"host": false' in client.get("/models", **visitor).text


def test_visitors_learn_no_paths(fresh, tmp_path):
    add(fresh, copy_of("qwen3", tmp_path / "m"))
    assert tmp_path.name not in fresh.get("/api/models").text + fresh.get("/models").text


def test_another_site_cannot_upload(fresh):
    response = upload(
        fresh, {"model.bin": mllm_bytes()}, headers={"Origin": "http://other.example"}
    )
    assert (response.status_code, added(fresh)) == (403, [])


def test_a_download_shows_its_size_first_and_fetches_only_what_is_needed(fresh, hub):
    hub.repos["tiny/llama"] |= {"pytorch_model.bin": b"x", "code.py": b"x", "../config.json": b"x"}
    size = sum(
        len(data) for name, data in files_in(FAMILIES / "llama").items() if name != "expected.json"
    )
    assert fresh.post("/api/library/preview", json={"source": "tiny/llama"}).json["bytes"] == size
    assert not [
        path for method, path, _ in hub.requests if method == "GET" and path.endswith("tensors")
    ]
    assert add(fresh, "https://hub.example/tiny/llama/tree/main")["id"] == "llama"
    check_family(catalogue(fresh).get("llama"), "llama")
    assert all(
        path.endswith((".json", ".safetensors", "?blobs=true")) for _, path, _ in hub.requests
    )


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_carries_on(fresh, hub, resumes):
    hub.repos["tiny/poet"] = files_in(PRETRAINED / "poet")
    hub.breaks, hub.resumes = [200_000, 0, 300_000], resumes
    assert add(fresh, "tiny/poet")["id"] == "poet-2"
    copy = catalogue(fresh).entry("poet-2").path / "model.safetensors"
    assert copy.read_bytes() == hub.repos["tiny/poet"]["model.safetensors"]
    assert any(asked for *_, asked in hub.requests)


def test_a_download_that_keeps_breaking_or_is_cancelled_leaves_nothing(fresh, hub, tmp_path):
    hub.breaks = [0] * 4
    assert add(fresh, "tiny/qwen3")["error"]["code"] == "offline"
    with fresh.post("/api/library/add", json={"source": "tiny/qwen3"}) as response:
        assert json.loads(next(iter(response.response)))["stage"] == "copying"
        assert leftovers(tmp_path)
    assert leftovers(tmp_path) == added(fresh) == []


@pytest.mark.parametrize(
    ("failure", "code"),
    [((401, b""), "not_on_hub"), ((503, b""), "hub_busy"), ((200, b"<html>Log in"), "offline")],
)
def test_the_hubs_refusals_are_explained(fresh, hub, failure, code):
    hub.failure = failure
    assert add(fresh, "tiny/qwen3")["error"]["code"] == code


def test_offline_is_explained(fresh, hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(
            "huggingface_hub.hf_api.api.endpoint", f"http://127.0.0.1:{deaf.getsockname()[1]}"
        )
        assert "HF_ENDPOINT" in add(fresh, "tiny/qwen3")["error"]["message"]


def test_a_model_that_we_cannot_run_is_refused_before_its_download(fresh, hub):
    hub.repos["tiny/bert"] = QWEN | {"config.json": b'{"model_type": "bert"}'}
    assert "“bert”" in add(fresh, "tiny/bert")["error"]["message"]
    assert not [path for _, path, _ in hub.requests if path.endswith("tensors")]


@pytest.mark.parametrize(
    "source", ["", "nothing", "no/such/folder", "lab/model.bin", "a\0b", "x" * 999]
)
def test_a_missing_source_is_not_looked_for_on_the_hub(fresh, hub, source):
    assert (add(fresh, source)["error"]["code"], hub.requests) == ("no_such_source", [])
