import random

import pytest

from autoscrape.errors import AutoScrapeError

WATER = ["water", "wells", "lead", "pipes", "arsenic", "tap"]
SPORT = ["football", "league", "coach", "goal", "stadium", "match"]


@pytest.fixture(scope="session")
def encoder():
    from autoscrape.topic.encoder import Encoder

    try:
        return Encoder()
    except AutoScrapeError as error:
        pytest.skip(str(error))


@pytest.fixture
def lessons(tmp_path):
    """pairs.csv, in which texts of one subject go together, and vectors.txt for its words."""
    rng = random.Random(1)
    lines = ["topic,text,score"]
    for _ in range(60):
        one, other = rng.choice([WATER, SPORT]), rng.choice([WATER, SPORT])
        text = " ".join(rng.choices(other, k=rng.randint(1, 3)))
        lines.append(f"{rng.choice(one)},{text},{5 if one is other else 1}")
    (tmp_path / "pairs.csv").write_text("\n".join(lines))
    vectors = [
        " ".join([word, *(f"{rng.gauss(side, 0.2):.3f}" for _ in range(8))])
        for side, subject in ((0.5, WATER), (-0.5, SPORT))
        for word in subject
    ]
    (tmp_path / "vectors.txt").write_text("\n".join(vectors))
    return "pairs.csv", "--vectors", "vectors.txt"
