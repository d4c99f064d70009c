import numpy as np
import pytest

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.topic import words
from autoscrape.topic.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, Encoder
from autoscrape.topic.language import model_for
from autoscrape.topic.words import EmbeddedWords

ENGLISH_PAGE = "Council news\nThe mayor of São Paulo visited the town's water works on Monday."


@pytest.mark.parametrize(
    "topic",
    ["Birds", "aquifer pollution", "gerrymandering", "PFAS", "2024", "Nestlé water permits"],
)
def test_an_english_crawl_gets_the_small_model(topic):
    assert model_for(topic, ENGLISH_PAGE, "") == DEFAULT_MODEL


@pytest.mark.parametrize(
    "texts",
    [
        ("eau potable", ENGLISH_PAGE),
        ("水", ENGLISH_PAGE),
        ("Migration", "Der Stadtrat hat am Montag über den Haushalt beraten."),
        ("water", "El ayuntamiento aprobó ayer el presupuesto de la ciudad."),
    ],
)
def test_a_topic_or_a_page_in_another_language_gets_the_multilingual_model(texts):
    assert model_for(*texts) == MULTILINGUAL_MODEL


def test_weights_made_into_a_graph_agree_with_the_published_graph(encoder, monkeypatch):
    same = "sentence-transformers/all-MiniLM-L6-v2"  # the default model, before its conversion
    monkeypatch.setattr("autoscrape.topic.encoder._ONNX", ())
    try:
        converted = Encoder(same)
    except UsageError:
        raise
    except AutoScrapeError as error:
        pytest.skip(str(error))
    texts = ["Kestrel", "Oak", ENGLISH_PAGE]
    assert (converted(texts) * encoder(texts)).sum(axis=1).min() > 0.97


def test_a_word_is_embedded_once_and_only_while_there_is_room(monkeypatch):
    monkeypatch.setattr(words, "COMMON_WORDS", 3)
    asked = []

    def encode(texts):
        asked.extend(texts)
        return np.array([[len(text)] for text in texts], "f")

    vectors = EmbeddedWords(encode, ["a ccc", "a"])
    rows = vectors.rows("Eeeee a eeeee late")
    assert vectors.vectors[rows, 0].tolist() == [3, -1, 3]
    assert asked == ["a", "ccc", "eeeee"]
