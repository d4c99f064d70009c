import math
from pathlib import Path

import numpy as np
import pytest

from autoscrape.errors import UsageError
from autoscrape.topic import siamese, words
from autoscrape.topic.pairs import Pair, read_pairs
from autoscrape.topic.siamese import Network, Variant
from autoscrape.topic.training import fit_of
from autoscrape.topic.words import WordVectors


def test_the_lstm_follows_the_papers_equations():
    weights = {
        "ahead.input": np.array([[0.1, 0.2, 0.3, 0.4]]),
        "ahead.state": np.array([[0.5, 0.6, 0.7, 0.8]]),
        "ahead.bias": np.array([0.0, 1.0, 0.0, -1.0]),
        "ahead.peepholes": np.array([[0.9], [-0.7], [1.3]]),
    }
    h = c = 0
    expected = []
    for x in (1, -2, 3):
        i = 1 / (1 + math.exp(-(0.1 * x + 0.5 * h + 0.9 * c)))
        f = 1 / (1 + math.exp(-(0.2 * x + 0.6 * h - 0.7 * c + 1)))
        c = f * c + i * math.tanh(0.3 * x + 0.7 * h)
        h = math.tanh(c) / (1 + math.exp(-(0.4 * x + 0.8 * h + 1.3 * c - 1)))
        expected.append(h)
    inputs = siamese.pad(np.array([[1], [-2], [3]]), [[0, 1, 2]])
    attention = np.exp(np.tanh(expected))
    pooled = siamese.represent(np, Variant.AE_SLSTM, weights, *inputs)
    assert pooled.item() == pytest.approx(attention @ expected / attention.sum())


@pytest.mark.parametrize("variant", Variant)
def test_a_longer_text_in_the_batch_changes_nothing(variant):
    rng = np.random.default_rng(0)
    weights, vectors = siamese.initial_weights(variant, 4, 3, rng), rng.normal(size=(9, 4))
    alone = siamese.represent_rows(variant, weights, vectors, [[1, 2]])
    beside = siamese.represent_rows(variant, weights, vectors, [[1, 2], [3] * 99, []])
    assert beside[0] == pytest.approx(alone[0], abs=1e-5)
    assert np.isfinite(beside).all()


def test_training_learns_which_words_go_together(cli, lessons):
    result = cli("train", *lessons, "-o", "model.npz", "--epochs", 30)
    assert result.code == 0
    assert result.err.count("Epoch") == 30
    network = Network.load(Path("model.npz"))
    topic, texts = network.represent(["water"]), network.represent(["lead pipes", "goal match"])
    on, off = network.similarity(topic, texts)
    assert on > 0.5 > 0.25 > off
    assert network.weights["ahead.peepholes"].any()


def test_variant_columns_and_check_are_obeyed(cli, lessons):
    Path("pairs.csv").write_text(Path("pairs.csv").read_text().replace("topic,text,score", "a,b,c"))
    Path("check.csv").write_text("a,b,c\ntap,lead,5\ntap,goal,1\ngoal,match,5")
    options = ("--columns", "a,b,c", "--check", "check.csv", "--variant", "bidirectional")
    result = cli("train", *lessons, "-o", "model", "--epochs", 1, *options)
    assert "on 3 pairs" in result.out
    assert Network.load(Path("model")).variant == Variant.BIDIRECTIONAL


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("pairs.csv", "a,b,c\nx,y,1", "--columns"),
        ("pairs.csv", "topic,text,score\nx,y,1\nx,z,high", "line 3"),
        ("pairs.csv", "topic,text,score\nx,y,1\nx,z,1", "different scores"),
        ("pairs.csv", "topic,text,score\nx,y,1\nx,z,2", "at least 20"),
        ("vectors.txt", "water 1 2\ntap 1", "line 2"),
        ("vectors.txt", "agua 1 2", "no words for most"),
        ("vectors.txt", "", "no word vectors"),
    ],
)
def test_bad_input_is_named_and_the_old_model_kept(cli, lessons, file, text, message):
    Path(file).write_text(text)
    Path("model.npz").write_text("old")
    result = cli("train", *lessons, "-o", "model.npz")
    assert (result.code, Path("model.npz").read_text()) == (2, "old")
    assert message in result.err


@pytest.mark.parametrize("name", ["pairs.csv", "vectors.txt"])
def test_the_model_does_not_replace_an_input(cli, lessons, name):
    before = Path(name).read_text()
    assert (cli("train", *lessons, "-o", name).code, Path(name).read_text()) == (2, before)


def test_pairs_are_read_as_a_spreadsheet_saves_them(tmp_path):
    text = "My ratings;;\r\n\r\nScore;TOPIC;Text\r\n4,5;water;Café wells\r\n;;\r\n1;water;goal\r\n"
    (tmp_path / "p.csv").write_text(text, "utf-16")
    assert read_pairs(str(tmp_path / "p.csv")) == [
        Pair("water", "Café wells", 4.5),
        Pair("water", "goal", 1),
    ]


def test_vectors_skip_a_header_phrases_and_rare_words_that_no_pair_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(words, "COMMON_WORDS", 2)
    lines = ["6 2", "The 1 2", "the 9 9", "at name 9 9", ". 9 9", "of 3 4", "rare 9 9", "tap 5 6"]
    (tmp_path / "v.txt").write_text("\n".join(lines))
    read = WordVectors.read(tmp_path / "v.txt", {"tap"})
    assert read.vocabulary == ["the", "of", "tap"]
    assert read.vectors.tolist() == [[1, 2], [3, 4], [5, 6]]


def test_another_file_is_no_model(tmp_path):
    np.savez(tmp_path / "other.npz", x=[1])
    (tmp_path / "text.npz").write_text("words")
    for name in ("other.npz", "text.npz"):
        with pytest.raises(UsageError, match="not a model"):
            Network.load(tmp_path / name)


def test_the_measures_agree_with_worked_values():
    fit = fit_of(np.array([1.0, 2, 2, 10]), np.array([1.0, 2, 3, 4]))
    assert (fit.pearson, fit.spearman, fit.mse) == pytest.approx((0.8313, 0.9487, 9.25), abs=1e-4)
