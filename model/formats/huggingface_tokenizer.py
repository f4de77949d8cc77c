"""The tokenizer of a Hugging Face folder, with its start and end tokens and its chat template."""

from collections.abc import Collection, Iterator
from pathlib import Path

import tokenizers
from tokenizers import decoders, models, pre_tokenizers

from model.formats import mllm_tokenizer
from model.formats.bare import typed_ids
from model.formats.checkpoint import check_size
from model.formats.settings import Settings
from model.formats.sniff import read_small
from model.refusal import Refusal
from model.tokenizer import ChatFormat, Tokenizer

WHOLE, ROLES, TEMPLATE = "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"
PAIR = ("vocab.json", "merges.txt")  # how GPT-2's tokenizer was saved before tokenizer.json
GENERATION, OLD_ROLES = "generation_config.json", "special_tokens_map.json"
OURS = (WHOLE, ROLES, GENERATION)  # the files of a tokenizer that we made
MINIMIND_IDS = {"bos": [1], "eos": [2]}  # its Qwen3 exports leave them null


def needed_files(names: Collection[str]) -> list[str]:
    return [*([WHOLE] if WHOLE in names else PAIR), ROLES, OLD_ROLES, TEMPLATE, GENERATION]


def roles_of(specials: Collection[str]) -> dict[str, str]:
    """What tokenizer_config.json says of special tokens that are named like "<bos>"."""
    roles = {f"{name[1:-1]}_token": name for name in specials}
    return {"tokenizer_class": "PreTrainedTokenizerFast", **roles}


def read(folder: Path, config: Settings, vocabulary: int) -> Tokenizer:
    generation = Settings.read(folder / GENERATION)
    roles = Settings.read(folder / OLD_ROLES).values | Settings.read(folder / ROLES).values
    names = {
        role: name
        for role, value in roles.items()
        if role.endswith("_token")
        and isinstance(name := value.get("content") if isinstance(value, dict) else value, str)
    }
    library = read_library(folder, names)
    if library and (size := library.get_vocab_size(with_added_tokens=False)) > vocabulary:
        raise Refusal("tokenizer_mismatch", tokens=size, vocabulary=vocabulary)

    def ids_for(role: str) -> list[int]:
        named = library and library.token_to_id(names.get(f"{role}_token", ""))
        ids = [*ids_in(generation, f"{role}_token_id"), *ids_in(config, f"{role}_token_id"), named]
        given = [id for id in ids if id is not None] or MINIMIND_IDS[role] * (library is None)
        return [id for id in dict.fromkeys(given) if id < vocabulary]

    suppressed = {id for id in ids_in(generation, "suppress_tokens") if id < vocabulary}
    if len(suppressed) == vocabulary:
        raise generation.refusal("suppress_tokens")
    template = library and read_template(folder, roles)
    return Tokenizer(
        library or typed_ids(vocabulary),
        kind="json" if library else "ids",
        vocabulary=vocabulary,
        start=next(iter(ids_for("bos")), None),
        ends=ids_for("eos"),
        suppressed=sorted(suppressed),
        chat=chat_format(template, names) if template else None,
    )


def chat_format(template: str, names: dict[str, str]) -> ChatFormat:
    """An exported miniLLM still ends its replies and keeps its history as miniLLM does."""
    return (
        mllm_tokenizer.CHAT
        if template == mllm_tokenizer.CHAT.template
        else ChatFormat(template, names)
    )


def ids_in(settings: Settings, key: str) -> list[int]:
    value = settings.get(key, [])
    listed = value if isinstance(value, list) else [value]
    return [check_size(settings.file, key, id, least=0) for id in listed if id != -1]


def read_library(folder: Path, names: dict[str, str]) -> tokenizers.Tokenizer | None:
    file = WHOLE if (folder / WHOLE).is_file() else PAIR[0]
    if not (folder / file).is_file():
        return None
    try:
        if file == WHOLE:
            return tokenizers.Tokenizer.from_str(read_small(folder / WHOLE))
        return from_pair(folder, list(names.values()) or ["<|endoftext|>"])
    except Refusal:
        raise
    except Exception as error:  # the library raises nothing narrower
        raise Refusal("bad_json", file=file, cause=str(error)[:200]) from None


def from_pair(folder: Path, specials: list[str]) -> tokenizers.Tokenizer:
    if not (folder / PAIR[1]).is_file():
        raise Refusal("missing_file", file=PAIR[1])
    stored = Settings.read(folder / PAIR[0])
    ids = {token: stored.size(token, least=0) for token in stored.values}
    library = tokenizers.Tokenizer(models.BPE(ids, list(merges_in(folder / PAIR[1], ids))))
    library.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    library.decoder = decoders.ByteLevel()
    library.add_special_tokens([name for name in specials if library.token_to_id(name) is not None])
    return library


def merges_in(file: Path, tokens: Collection[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_small(file).split("\n"), 1):
        if not (pair := line.split()) or line.startswith("#version"):
            continue
        if len(pair) != 2 or not all(token in tokens for token in (*pair, "".join(pair))):
            raise Refusal("bad_vocabulary", file=file.name, line=number, text=line[:60])
        yield pair[0], pair[1]


def read_template(folder: Path, roles: dict[str, object]) -> str | None:
    if (folder / TEMPLATE).is_file():
        return read_small(folder / TEMPLATE)
    template = roles.get("chat_template")
    if isinstance(template, list):  # several, each with a name
        named = (t for t in template if isinstance(t, dict) and t.get("name") == "default")
        template = next(named, {}).get("template")
    return template if isinstance(template, str) else None
