"""Hidden states of pretrained models, on sentences and photographs that come with Python and scikit-learn."""

import re
from functools import cache
from pydoc_data.topics import topics

import numpy as np
import torch
from sklearn.datasets import load_sample_images
from sklearn.feature_extraction.image import extract_patches_2d

ROWS, BATCH = 1000, 50
MOST_TOKENS, PATCH_SIDE = 24, 56


def _sentences() -> list[str]:
    text = " ".join(" ".join(topics.values()).split())
    sentences = sorted(set(re.findall(r"[A-Z][a-z ,'\"()-]{30,200}\.", text)))
    return list(np.random.default_rng(0).permutation(sentences)[:ROWS])


@cache
@torch.no_grad()
def of_text(name: str) -> dict[str, np.ndarray]:
    """Each has the shape (layers, sentences, width): the `first` token, the `last`, and the `mean` of all."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model
    sentences, pooled = _sentences(), {"first": [], "last": [], "mean": []}
    for start in range(0, len(sentences), BATCH):
        batch = sentences[start : start + BATCH]
        tokens = tokenizer(batch, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        states = torch.stack(encoder(**tokens, output_hidden_states=True).hidden_states)
        mask = tokens["attention_mask"]
        lengths = mask.sum(dim=1)
        pooled["first"].append(states[:, :, 0])
        pooled["last"].append(states[:, torch.arange(len(batch)), lengths - 1])
        pooled["mean"].append((states * mask[:, :, None]).sum(dim=2) / lengths[:, None])
    return {pooling: torch.cat(parts, dim=1).numpy() for pooling, parts in pooled.items()}


@cache
@torch.no_grad()
def of_photographs(name: str) -> list[np.ndarray]:
    """For each layer, the mean state of each patch of two photographs."""
    from transformers import AutoModel

    model = AutoModel.from_pretrained(name)
    size = (PATCH_SIDE, PATCH_SIDE)
    images = load_sample_images().images
    patches = np.vstack([extract_patches_2d(image, size, max_patches=ROWS // 2, random_state=0) for image in images])
    pixels = torch.tensor((patches / 255 - 0.45) / 0.225, dtype=torch.float32).permute(0, 3, 1, 2)
    batches = []
    for batch in pixels.split(BATCH):
        layers = model(batch, output_hidden_states=True).hidden_states
        batches.append([layer.mean(dim=(2, 3) if layer.ndim == 4 else 1) for layer in layers])
    return [torch.cat(layer).numpy() for layer in zip(*batches)]
