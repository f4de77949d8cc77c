"""Turn the chinese-poetry package into the poet's tokenizer and training rows.

Usage: python prepare_poems.py PACKAGE_DIST OUT_DIR
"""

import json
import re
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import opencc
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

VOCABULARY = 6646
CONTEXT = 64
FORMS = {(5, 4): "<五绝>", (7, 4): "<七绝>", (5, 8): "<五律>", (7, 8): "<七律>"}
SPECIAL = ["<unk>", "<bos>", "<eos>", *FORMS.values()]
SCHOOLBOOK_REPEATS = 6
PUNCTUATION = dict.fromkeys(",、；;：:", "，") | dict.fromkeys(".？?！!", "。")
# Old glyph variants that OpenCC leaves alone, as variant + standard pairs.
VARIANT_PAIRS = (
    "隠隐 疎疏 踈疏 簷檐 祇只 秪只 鴈雁 鬰郁 髪发 頼赖 浄净 徧遍 慙惭 鶑莺 粧妆 劒剑 鬭斗 "
    "鬬斗 媿愧 蘂蕊 臯皋 僊仙 猨猿 髙高 珮佩 鼇鳌 巵卮 馿驴 櫂棹 煖暖 嬾懒 賸剩 覩睹 牋笺 "
    "歛敛 妬妒 隣邻 餠饼 罇樽 閙闹 隄堤 懽欢 俛俯 寛宽 彊强 椀碗 懃勤 鉏锄 慇殷 褭袅 斾旆 "
    "鳯凤 峩峨 袴裤 拏拿 怱匆 毬球 檝楫 缾瓶 堦阶 髣仿 髴佛 畧略 燄焰 迺乃 遯遁 穉稚 暎映 "
    "廻回"
)
VARIANTS = {pair[0]: pair[1] for pair in VARIANT_PAIRS.split()}
POEM = re.compile(r"(?:[\u4e00-\u9fff]{2,9}[，。])+")


def standard_forms() -> dict[str, str]:
    """Map each traditional or variant character to a simplified one that common fonts have."""
    simplify = opencc.OpenCC("t2s").convert
    pairs = {char: simplify(char) for char in map(chr, range(0x4E00, 0xA000))}
    table = {old: new for old, new in pairs.items() if old != new and "\u4e00" <= new <= "\u9fff"}
    del table["乾"]  # Stays itself in 乾坤; load() simplifies its other sense.
    return table | VARIANTS | PUNCTUATION


def make_normalizer() -> normalizers.Normalizer:
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as rules:
        rules.writelines(f"{ord(old):X}\t{ord(new):X}\n" for old, new in standard_forms().items())
        rules.flush()
        spec = sentencepiece.SentencePieceNormalizer(
            rule_tsv=rules.name
        ).serialized_normalizer_spec()
    table = NormalizerSpec.FromString(spec).precompiled_charsmap
    return normalizers.Sequence(
        [normalizers.Replace(Regex(r"\s+"), ""), normalizers.Precompiled(table)]
    )


def read_poems(node: object) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from read_poems(child)
    elif isinstance(node, dict):
        lines = node.get("paragraphs", [])
        if lines and all(isinstance(line, str) for line in lines):
            yield "".join(lines)
        else:
            yield from read_poems(node.get("content", lines))


def load(files: list[Path], normalizer: normalizers.Normalizer) -> list[str]:
    """Clean poems, one for each distinct opening, in file order."""
    poems: dict[str, str] = {}
    for file in files:
        for raw in read_poems(json.loads(file.read_text(encoding="utf-8"))):
            poem = normalizer.normalize_str(re.sub("乾(?![坤元道])", "干", raw))
            if len(poem) >= 20 and POEM.fullmatch(poem):
                poems.setdefault(poem[:12], poem)
    return list(poems.values())


def make_tokenizer(poems: list[str], normalizer: normalizers.Normalizer) -> Tokenizer:
    common = Counter("".join(poems)).most_common(VOCABULARY - len(SPECIAL))
    tokens = SPECIAL + [char for char, _ in common]
    tokenizer = Tokenizer(models.WordLevel({token: i for i, token in enumerate(tokens)}, "<unk>"))
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    tokenizer.post_processor = processors.TemplateProcessing(
        "<bos> $A", special_tokens=[("<bos>", 1)]
    )
    tokenizer.decoder = decoders.Fuse()
    return tokenizer


def rows_of(poem: str, ids: dict[str, int]) -> Iterator[list[int]]:
    """Rows of CONTEXT + 1 ids, padded with -1; a long poem is cut after a full stop."""
    lines = re.findall("[^，。]+", poem)
    widths = {len(line) for line in lines}
    start = FORMS.get((widths.pop(), len(lines)), "<bos>") if len(widths) == 1 else "<bos>"
    while poem:
        cut = poem.rfind("。", 0, CONTEXT) + 1 or CONTEXT
        piece, poem = poem[:cut], poem[cut:]
        row = [ids[start], *(ids.get(char, 0) for char in piece)] + ([] if poem else [ids["<eos>"]])
        if len(piece) >= 20:
            yield (row + [-1] * CONTEXT)[: CONTEXT + 1]


def main(dist: Path, out: Path) -> None:
    normalizer = make_normalizer()
    schoolbook = load(
        [dist / "mengxue/tangshisanbaishou.json", dist / "mengxue/qianjiashi.json"], normalizer
    )
    known = {line for poem in schoolbook for line in re.findall("[^，。]{5,}", poem)}
    poems = load(sorted(dist.glob("quantangshi/poet.*.json")), normalizer)
    splits = {"train": schoolbook * SCHOOLBOOK_REPEATS, "validation": [], "test": []}
    for poem in poems:
        if len(known.intersection(re.findall("[^，。]+", poem))) < 2:
            bucket = zlib.crc32(poem[:5].encode()) % 100
            splits[{0: "validation", 1: "test"}.get(bucket, "train")].append(poem)
    tokenizer = make_tokenizer(splits["train"], normalizer)
    ids = tokenizer.get_vocab()
    rows = {
        name: np.array([row for poem in split for row in rows_of(poem, ids)], np.int16)
        for name, split in splits.items()
    }
    out.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(out / "tokenizer.json"))
    np.savez_compressed(out / "rows.npz", allow_pickle=False, **rows)
    for name, split in splits.items():
        (out / f"{name}.txt").write_text("\n".join(split) + "\n", encoding="utf-8")
        print(name, len(split), "poems", (rows[name][:, 1:] >= 0).sum(), "tokens")
    print(len(schoolbook), "schoolbook poems")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
