"""The scorer that a plan asks for."""

import logging
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from autoscrape.errors import UsageError
from autoscrape.page.page import Page
from autoscrape.plan.checks import flag_of
from autoscrape.plan.plan import Plan
from autoscrape.plan.typed import read_text
from autoscrape.text.commands import install_command
from autoscrape.topic.reading import GIST, gist
from autoscrape.topic.scorers.embedding import EmbeddingScorer
from autoscrape.topic.scorers.paired import PairedScorer
from autoscrape.topic.scorers.scorer import Scorer
from autoscrape.topic.scorers.tfidf import TfIdfScorer
from autoscrape.topic.siamese import Network
from autoscrape.topic.terms import related_terms
from autoscrape.topic.words import words

log = logging.getLogger(__name__)

# By extra: each module, and the package to install for it.
_EXTRAS = {
    "topic": {
        "onnxruntime": "onnxruntime",
        "tokenizers": "tokenizers",
        "huggingface_hub": "huggingface-hub>=1",
        "onnx": "onnx",
        "safetensors": "safetensors",
        "py3langid": "py3langid>=0.4",
    },
    "train": {"autograd": "autograd", "rdflib": "rdflib", "sklearn": "scikit-learn"},
}
_EXAMPLES = ("relevant", "irrelevant")
_NEEDS = {"svm": _EXAMPLES, "terms": ("terms", *_EXAMPLES), "ae-slstm": _EXAMPLES}
_TAKES = _NEEDS | {"embedding": ("scorer_model",), "ae-slstm": ("scorer_model", *_EXAMPLES)}
_PAGES, _TEXTS = (".html", ".htm", ".xhtml"), (".txt", ".md")


def scorer_for(plan: Plan) -> Scorer:
    topic = plan.topic or ""
    if not words(topic):
        raise UsageError(f'--topic "{topic}" has no words. Give a word or a sentence.')
    name = plan.scorer or _default(plan)
    _check_options(plan, name)
    if name == "embedding":
        require_extra("topic", "--scorer embedding")
        from autoscrape.topic.encoder import Encoder
        from autoscrape.topic.scorers.any_language import AnyLanguageScorer

        if plan.scorer_model:
            return EmbeddingScorer(topic, Encoder(plan.scorer_model))
        return AnyLanguageScorer(topic)
    if name == "ae-slstm":
        return PairedScorer(topic, _network(plan, topic))
    if name in ("svm", "terms"):
        require_extra("train", f"--scorer {name}")
        from autoscrape.topic.scorers.examples import SvmScorer, TermsScorer

        examples = _examples(plan.relevant), _examples(plan.irrelevant)
        if plan.terms:
            return TermsScorer(topic, related_terms(topic, plan.terms), *examples)
        return SvmScorer(topic, *examples)
    return TfIdfScorer(topic)  # a breadth-first crawl stores relevance too


def _network(plan: Plan, topic: str) -> Network:
    """With examples, --scorer-model names the word vectors, and without them a trained network."""
    model = Path(plan.scorer_model or "").expanduser()
    if not plan.relevant:
        return Network.load(model)
    if model.suffix == ".npz":
        raise UsageError(f"{model} is trained already. Leave out either it or the examples.")
    require_extra("train", "--scorer ae-slstm")
    from autoscrape.topic import lessons

    relevant, irrelevant = _examples(plan.relevant), _examples(plan.irrelevant)
    if model.suffix == ".txt" or model.is_file():
        return lessons.from_vectors(topic, relevant, irrelevant, model)
    require_extra("topic", "--scorer ae-slstm without a file of word vectors")
    from autoscrape.topic.encoder import Encoder
    from autoscrape.topic.language import model_for

    encoder = Encoder(plan.scorer_model or model_for(topic, relevant[0]))
    return lessons.from_encoder(topic, relevant, irrelevant, encoder)


def require_extra(extra: str, wanted_by: str) -> None:
    if not _installed(extra):
        raise UsageError(f"{wanted_by} needs more libraries: {_how_to_install(extra)}")


def _how_to_install(extra: str) -> str:
    return install_command(*_EXTRAS[extra].values())


def _installed(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra]))


def _default(plan: Plan) -> str:
    model = Path(plan.scorer_model or "").expanduser()
    if model.suffix == ".npz" or model.is_file():  # an embedding model is a folder
        return "ae-slstm"
    if plan.scorer_model or _installed("topic"):
        return "embedding"
    log.warning(
        "Scoring by TF-IDF, which knows only the topic's own words. To score by meaning: %s",
        _how_to_install("topic"),
    )
    return "tfidf"


def _check_options(plan: Plan, name: str) -> None:
    trained = name == "ae-slstm" and plan.scorer_model and not (plan.relevant or plan.irrelevant)
    for option in ("scorer_model", "terms", *_EXAMPLES):
        flag = flag_of(option)
        if not trained and option in _NEEDS.get(name, ()) and not getattr(plan, option):
            raise UsageError(f"--scorer {name} needs {flag}. `autoscrape --help` describes it.")
        if getattr(plan, option) and option not in _TAKES.get(name, ()):
            takers = " or ".join(scorer for scorer, takes in _TAKES.items() if option in takes)
            raise UsageError(f"The {name} scorer has no use for {flag}. Add --scorer {takers}.")


def _examples(paths: Sequence[str]) -> list[str]:
    """The texts of these files, and of the pages and text files in these folders."""
    texts: list[str] = []
    for typed in paths:
        path = Path(typed).expanduser()
        if not path.exists():
            raise UsageError(f"There is no {typed}. Name an example page, or a folder of them.")
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        found = [text for file in files if words(text := _text_of(file))]
        if not found:
            raise UsageError(f"{typed} holds no example. Save each as an .html or .txt file.")
        texts += found
    return texts


def _text_of(file: Path) -> str:
    kind = file.suffix.lower() if file.is_file() else ""
    if kind in _PAGES:
        return gist(Page.from_file(file))
    return read_text(file)[:GIST] if kind in _TEXTS else ""
