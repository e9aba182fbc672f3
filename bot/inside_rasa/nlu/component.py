"""The Rasa component. Rasa builds its graph from these parameter names and annotations."""

from typing import Any, Dict, List, Optional  # noqa: UP035

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from bot.inside_rasa.nlu.classifier import Classifier, Meaning
from bot.inside_rasa.nlu.embedding import Embedder
from bot.inside_rasa.nlu.reading import Reader

_RANKED = 5


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class MessageReader(GraphComponent, IntentClassifier):
    """Sets a message's intent, and its `parts`: the text and the questions in it, as slices."""

    def __init__(self, config: dict[str, Any], model_storage: ModelStorage, resource: Resource) -> None:
        self._config, self._storage, self._resource = config, model_storage, resource
        self._read: Optional[Reader] = None  # noqa: UP045

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"model": "Xenova/all-MiniLM-L6-v2", "combinable": [], "about_a_text": []}

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],  # noqa: UP006
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "MessageReader":
        return cls(config, model_storage, resource)

    def train(self, training_data: TrainingData) -> Resource:
        examples = [(example.get("text"), _meaning(example)) for example in training_data.intent_examples]
        classifier = Classifier.train(Embedder(self._config["model"]), examples)
        with self._storage.write_to(self._resource) as folder:
            classifier.save(folder)
        return self._resource

    @classmethod
    def load(
        cls,
        config: Dict[str, Any],  # noqa: UP006
        model_storage: ModelStorage,
        resource: Resource,
        **kwargs: Any,
    ) -> "MessageReader":
        reader = cls(config, model_storage, resource)
        with model_storage.read_from(resource) as folder:
            classifier = Classifier.load(Embedder(config["model"]), folder)
        reader._read = Reader(classifier, config["combinable"], config["about_a_text"])
        return reader

    def process(self, messages: List[Message]) -> List[Message]:  # noqa: UP006
        assert self._read, "Rasa loads a trained component before it uses it"
        for message in messages:
            reading = self._read(message.get("text") or "")
            ranking = [{"name": name, "confidence": confidence} for name, confidence in reading.ranking[:_RANKED]]
            message.set("intent", ranking[0], add_to_output=True)
            message.set("intent_ranking", ranking, add_to_output=True)
            message.set("parts", [part._asdict() for part in reading.parts], add_to_output=True)
        return messages


def _meaning(example: Message) -> Meaning:
    return Meaning(example.get("intent"), (example.get("metadata") or {}).get("intent", {}).get("kind", ""))
