"""The models on offer, and what the pages say about them."""

from typing import Any

from model.loading import BUNDLED, PRETRAINED, Model, load_model
from model.prompt import Prompt, read_prompt
from model.refusal import Refusal, read_toml
from model.weights import count_parameters, shapes
from webapp.language import localise

UNREADABLE = {"unknown": 1.0, "bytes": 0.5}  # bytes at least keep what was typed


class Catalogue:
    def __init__(self) -> None:
        self._models = {name: load_model(name) for name in BUNDLED}

    def get(self, id: str) -> Model:
        if id not in self._models:
            raise Refusal("unknown_model", name=id, known=", ".join(self._models))
        return self._models[id]

    def listing(self, language: str) -> list[dict[str, Any]]:
        return [summary(model, language) for model in self._models.values()]

    def better_reader(self, model: Model, prompt: Prompt) -> str | None:
        """If most of the prompt is foreign to this model, another that reads it better."""
        foreign = sum(token.kind in UNREADABLE for token in prompt.tokens)
        if 2 * foreign <= sum(token.kind != "special" for token in prompt.tokens):
            return None
        text = prompt.text.removeprefix(prompt.dropped_text)
        others = (other for other in self._models.values() if other is not model)
        scores = {other.id: unreadability(read_prompt(other, text)) for other in others}
        best = min(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] < unreadability(prompt) else None


def unreadability(prompt: Prompt) -> float:
    costs = [UNREADABLE.get(token.kind, 0) for token in prompt.tokens if token.kind != "special"]
    return sum(costs) / len(costs) if costs else 1.0


def summary(model: Model, language: str) -> dict[str, Any]:
    config = model.config
    return {
        "id": model.id,
        "parameters": count_parameters(shapes(config)),
        "layers": config.layers,
        "heads": config.heads,
        "width": config.width,
        "context": config.context,
        "vocabulary": config.vocabulary,
        "forms": list(model.tokenizer.forms),
        "han": bool(model.tokenizer.han_ids.size),
        "card": localise(read_toml(PRETRAINED / model.id / "card.toml"), language),
    }
