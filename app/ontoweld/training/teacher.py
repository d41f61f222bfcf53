"""Vectors from a multilingual sentence encoder, for the CNN and the glossaries to distil."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from rich.progress import track

from ontoweld.matching.names.normalise import normalise_all, stem

LANGUAGES = {"en": 45_000, "de": 14_000, "fr": 9000, "es": 8000, "it": 6000, "pt": 5000, "nl": 6000}
LANGUAGES |= {"ru": 3000, "cs": 2000, "ar": 2000, "zh": 3000}
_BATCH = 256


def common_words() -> dict[str, str]:
    """The commonest words of some languages: the stem, and the form as written."""
    from wordfreq import top_n_list

    found: dict[str, str] = {}
    for language, count in LANGUAGES.items():
        written = top_n_list(language, count)
        for word, name in zip(written, normalise_all(written), strict=True):
            if name and " " not in name:
                found.setdefault(stem(name), word)
    return found


def teacher_vectors(
    words: Sequence[str], model_name: str, cache: Path, device: torch.device, pooler: bool = False
) -> NDArray[np.float32]:
    """The teacher's vector for each word. Those computed before are taken from `cache`.

    It is the mean of its tokens', or else what the model's own `pooler` gives, as LaBSE's does.
    Such a model is large, so it runs in 16 bits.
    """
    known: dict[str, NDArray[np.float16]] = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["words"].tolist(), stored["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        from transformers import AutoModel, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(model_name)
        model = AutoModel.from_pretrained(model_name).to(device).eval()
        model = model.bfloat16() if pooler else model
        lengths = dict(zip(missing, map(len, tokenizer(missing)["input_ids"]), strict=True))
        missing.sort(key=lengths.__getitem__)
        for start in track(range(0, len(missing), _BATCH), "Asking the teacher"):
            batch = missing[start : start + _BATCH]
            tokens = tokenizer(batch, padding=True, return_tensors="pt").to(device)
            with torch.inference_mode():
                output = model(**tokens)
            states = output.last_hidden_state * tokens["attention_mask"][..., None]
            pooled = output.pooler_output.float() if pooler else states.sum(1)
            vectors = torch.nn.functional.normalize(pooled).half().cpu().numpy()
            known.update(zip(batch, vectors, strict=True))
        np.savez(cache, words=list(known), vectors=np.stack(list(known.values())))
    return np.stack([known[word] for word in words]).astype(np.float32)
