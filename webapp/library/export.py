"""A model's way out: its own files as they are, or converted to the other format."""

import shutil
import tempfile
from pathlib import Path
from typing import IO, Literal
from zipfile import ZipFile

from model.formats import export, mllm, mllm_tokenizer
from model.loading import load
from webapp.errors import AppRefusal
from webapp.library.entry import Entry

Format = Literal["huggingface", "mllm"]
Files = dict[str, Path | bytes]


def own_format(entry: Entry) -> Format:
    return "mllm" if entry.checkpoint.family == mllm.FAMILY else "huggingface"


def files_of(entry: Entry, wanted: Format | None) -> Files:
    checkpoint, own = entry.checkpoint, own_format(entry)
    if wanted not in (None, own):
        convert = export.as_gpt2 if own == "mllm" else export.as_mllm
        return dict(convert(load(entry.id, checkpoint)))
    if own == "mllm":
        return dict(zip(["model.bin", mllm_tokenizer.FILE], checkpoint.files, strict=False))
    return {file.name: file for file in checkpoint.files}


def write_zip(files: Files, stream: IO[bytes]) -> None:
    with ZipFile(stream, "w", strict_timestamps=False) as archive:
        for name, content in files.items():
            if isinstance(content, Path):
                archive.write(content, name)
            else:
                archive.writestr(name, content)


def write_one_file(files: Files, stream: IO[bytes]) -> str:
    """A lone model.bin as it is, and anything else as a zip. Returns the suffix to give it."""
    if list(files) != ["model.bin"]:
        write_zip(files, stream)
        return ".zip"
    content = files["model.bin"]
    stream.write(content.read_bytes() if isinstance(content, Path) else content)
    return ".bin"


def save(files: Files, out: Path) -> None:
    """A folder, a zip or a lone model.bin, by the name. It appears whole and replaces nothing."""
    out = out.absolute()
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise AppRefusal("would_overwrite", path=out)
    if out.suffix == ".bin" and list(files) != ["model.bin"]:
        raise AppRefusal("several_files", files=", ".join(files))
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        made = Path(scratch, "export")
        if out.suffix == ".zip":
            with made.open("wb") as stream:
                write_zip(files, stream)
        else:
            write_folder(files, made)
        if out.is_dir():  # empty, and perhaps where the user's terminal stands
            for file in made.iterdir():
                file.rename(out / file.name)
        else:
            (made / "model.bin" if out.suffix == ".bin" else made).rename(out)


def write_folder(files: Files, folder: Path) -> None:
    folder.mkdir()
    for name, content in files.items():
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content)
