import pytest
import torch
import transformers
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from explainers import Explainer

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
FAMILIES = {
    "bert": ("distilbert/distilbert-base-uncased-finetuned-sst-2-english", {"max_position_embeddings": 64}),
    "roberta": ("distilbert/distilroberta-base", {"max_position_embeddings": 66}),
    "deberta-v2": (
        "cross-encoder/nli-deberta-v3-small",
        {
            "max_position_embeddings": 64,
            "relative_attention": True,
            "position_buckets": 32,
            "pos_att_type": ["p2c", "c2p"],
            "pooler_hidden_size": 32,
            "type_vocab_size": 0,
        },
    ),
    "modernbert": ("distilbert/distilroberta-base", {"max_position_embeddings": 64, "pad_token_id": 1}),
}


@pytest.fixture(scope="session")
def sentiment():
    return Explainer("sentiment")


@pytest.fixture(scope="session")
def nli():
    return Explainer("nli")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Saves a small model with random weights, and gives its folder."""

    def save(family="bert", kind=transformers.AutoModelForSequenceClassification, labels=("no", "yes"), **config):
        name, extras = FAMILIES[family]
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        settings = SIZES | extras | {"vocab_size": len(tokenizer), "initializer_range": 0.3}
        torch.manual_seed(0)
        model = kind.from_config(
            transformers.AutoConfig.for_model(family, id2label=dict(enumerate(labels)), **settings | config)
        )
        folder = tmp_path_factory.mktemp(family)
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5")
    tokenizer = transformers.AutoTokenizer.from_pretrained("google-t5/t5-small")
    sizes = {"d_model": 16, "d_ff": 16, "d_kv": 8, "num_layers": 1, "num_heads": 2}
    torch.manual_seed(0)
    config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def pipeline():
    words = {"bad": ["dull", "awful", "boring", "terrible"], "good": ["great", "lovely", "exciting", "wonderful"]}
    rows = [
        (f"The {thing} was {word}.", label) for label in words for word in words[label] for thing in ("film", "plot")
    ]
    return make_pipeline(TfidfVectorizer(), LogisticRegression(C=100)).fit(*zip(*rows, strict=True))
