"""Hidden states of a pretrained language model that is driven by a known number of inputs."""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from dimscope.errors import InputError

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PROMPT = "The river rose slowly during the night."
BATCH = 500


@cache
def _model() -> tuple[Any, Any]:
    """The model, and the word vectors of the prompt."""
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError:
        raise InputError("this suite needs the package transformers: pip install '.[benchmark]'") from None

    model = AutoModel.from_pretrained(MODEL).requires_grad_(False)
    tokens = AutoTokenizer.from_pretrained(MODEL)(PROMPT, return_tensors="pt")["input_ids"]
    return model, model.get_input_embeddings()(tokens)


def hidden_states(rng: Generator, n: int, d: int, layer: int) -> np.ndarray:
    """The mean over the tokens, as d random directions are added to the prompt's word vectors."""
    model, words = _model()
    directions = words.new_tensor(rng.standard_normal((d, *words.shape[1:]))) * words.std() / np.sqrt(d)
    inputs = words.new_tensor(0.5 * rng.standard_normal((n, d)))
    states = []
    for batch in inputs.split(BATCH):
        moved = words + (batch @ directions.flatten(1)).unflatten(1, words.shape[1:])
        states.append(model(inputs_embeds=moved, output_hidden_states=True).hidden_states[layer].mean(dim=1).numpy())
    return np.concatenate(states).astype(float)
