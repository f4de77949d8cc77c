"""Models from the Hugging Face Hub, or from the mirror that HF_ENDPOINT names."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import huggingface_hub as hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from model.formats import huggingface
from model.formats.settings import Settings
from model.formats.sniff import LARGEST_TEXT
from model.refusal import Refusal
from webapp.errors import AppRefusal
from webapp.library.delivery import CHUNK, Delivery, Parcel, safe_name

PATIENCE = 15  # seconds of silence
TRIES = 4  # in a row without a byte gained

constants.HF_HUB_DISABLE_TELEMETRY = True


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except (errors.HfHubHTTPError, errors.HFValidationError) as error:
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else 404
        if status in (401, 403, 404):
            raise AppRefusal("not_on_hub", 404, name=name) from None
        raise AppRefusal("hub_busy", 424, hub=constants.ENDPOINT, answer=status) from None
    except (httpx.HTTPError, ConnectionError) as error:
        raise AppRefusal("offline", 424, hub=constants.ENDPOINT) from error


def from_hub(name: str) -> Delivery:
    """Reads the config first, so that a model that we cannot run is refused before its download."""
    with explained(name):
        try:
            info = hub.model_info(name, files_metadata=True, timeout=PATIENCE)
        except (ValueError, TypeError, KeyError) as error:  # such as a school network's log-in page
            if isinstance(error, errors.HFValidationError):
                raise
            raise AppRefusal("offline", 424, hub=constants.ENDPOINT) from None
    sizes = {
        f.rfilename: f.size for f in info.siblings or [] if safe_name(f.rfilename) == f.rfilename
    }

    def parcel(file: str) -> Parcel:
        url = hub.hf_hub_url(name, file, revision=info.sha)
        with explained(name):
            size = sizes[file] or hub.get_hf_file_metadata(url, timeout=PATIENCE).size or 0
        return Parcel(size, partial(download, name, url, size))

    def settings(file: str) -> Settings:
        if file not in sizes:
            return Settings(file, {})
        if (small := parcel(file)).size > LARGEST_TEXT:
            raise Refusal("text_too_large", file=file, limit=LARGEST_TEXT)
        return Settings.parse(file, b"".join(small.chunks()))

    if huggingface.CONFIG not in sizes:
        raise Refusal("no_model_here")
    config = huggingface.read_config(settings(huggingface.CONFIG), set())
    shards = huggingface.weight_files(sizes, settings(huggingface.INDEX))
    files = {file: parcel(file) for file in huggingface.needed_files(sizes, shards)}
    return Delivery(name.rpartition("/")[2], name, files, config)


def download(name: str, url: str, size: int) -> Iterator[bytes]:
    """After a broken connection, carry on from where it broke."""
    have, failures = 0, 0
    with explained(name):
        while have < size:
            before = have
            try:
                for chunk in fetch(url, have):
                    have += len(chunk)
                    if have > size:
                        raise httpx.RemoteProtocolError("longer than announced")
                    yield chunk
            except httpx.TransportError:
                failures = 0 if before < have < size else failures + 1
                if failures >= TRIES or have > size:
                    raise
            else:
                if have < size:
                    raise httpx.RemoteProtocolError("shorter than announced")


def fetch(url: str, start: int) -> Iterator[bytes]:
    headers = hub.utils.build_hf_headers() | {"Accept-Encoding": "identity"}  # type: ignore[attr-defined]
    if start:
        headers["Range"] = f"bytes={start}-"
    with hub.get_session().stream("GET", url, headers=headers, timeout=PATIENCE) as response:
        hub.utils.hf_raise_for_status(response)  # type: ignore[attr-defined]
        skip = 0 if response.status_code == 206 else start  # this server starts again
        for chunk in response.iter_bytes(CHUNK // 16):
            yield chunk[skip:]
            skip = max(0, skip - len(chunk))
