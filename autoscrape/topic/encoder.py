"""Sentence embeddings from an ONNX or BERT model, on one core."""

import logging
import os
from collections.abc import Sequence
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.topic.bert import to_onnx
from autoscrape.topic.scorers.scorer import unit

log = logging.getLogger(__name__)

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENS = 96  # time grows with every token, and a page says early what it is about
_BATCH = 32
_ONNX = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_SAFETENSORS = "model.safetensors"


class Encoder:
    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        """`model` is a folder, or a name on the Hugging Face hub."""
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        if model == MULTILINGUAL_MODEL:
            log.info("Scoring with the model for many languages, a download of 480 MB at first.")
        # The multilingual model's own ONNX files are either slow or made for one kind of processor.
        names = (_SAFETENSORS,) if model == MULTILINGUAL_MODEL else (*_ONNX, _SAFETENSORS)
        tokenizer, weights = _find(model, ("tokenizer.json",)), _find(model, names)
        config = _find(model, ("config.json",)) if weights.endswith(_SAFETENSORS) else None
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(
                to_onnx(weights, config) if config else weights,
                options,
                providers=["CPUExecutionProvider"],
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise UsageError(
                f"{model} is not a sentence-embedding model ({error}). Download it again."
            ) from None
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text. Texts of one length go together, so none is padded."""
        cut = tokenizers.Truncation(max_length=TOKENS)
        ids = [self._tokenizer.encode(text, padding=None, truncation=cut).ids for text in texts]
        order = sorted(range(len(ids)), key=lambda place: len(ids[place]))
        vectors: dict[int, np.ndarray] = {}
        for _, group in groupby(order, key=lambda place: len(ids[place])):
            while places := list(islice(group, _BATCH)):
                batch = np.array([ids[place] for place in places], np.int64)
                vectors.update(zip(places, self._embed(batch), strict=True))
        return np.array([vectors[place] for place in range(len(ids))])

    def _embed(self, ids: np.ndarray) -> np.ndarray:
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return unit(states.mean(axis=1))


def _find(model: str, names: Sequence[str]) -> str:
    """The first of these files that the model has."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return _download(model, names)
    for name in names:
        if (folder / name).is_file():
            return str(folder / name)
    raise UsageError(f"{model} has no {' or '.join(names[-2:])}. Name a folder that holds a model.")


def _download(model: str, names: Sequence[str]) -> str:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    cause = f"it has no {' or '.join(names[-2:])}"
    try:
        for name in names:
            if isinstance(cached := try_to_load_from_cache(model, name), str):
                return cached
        for name in names:
            try:
                return hf_hub_download(model, name)
            except errors.RemoteEntryNotFoundError:
                continue
    except errors.HFValidationError:
        raise UsageError(f"{model} is neither a folder nor a model's name on the hub.") from None
    except Exception as error:  # the hub's, its HTTP client's or the disk's
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
    raise AutoScrapeError(
        f"Cannot get the model {model}: {cause}. Check the name and the connection, name a folder "
        "with --scorer-model, or use --scorer tfidf."
    )
