"""The default scorer: sentence embeddings, from a model that suits the topic and the site."""

from autoscrape.topic.encoder import Encoder
from autoscrape.topic.language import model_for
from autoscrape.topic.scorers.embedding import EmbeddingScorer


class AnyLanguageScorer(EmbeddingScorer):
    """The first page has the last word: vectors of two models cannot be compared."""

    def __init__(self, topic: str) -> None:
        self._unsettled: str | None = topic
        self._model = model_for(topic)
        super().__init__(topic, Encoder(self._model))

    def notice(self, text: str) -> None:
        if topic := self._unsettled:
            if (model := model_for(topic, text)) != self._model:
                super().__init__(topic, Encoder(model))
            self._unsettled = None
