"""A moderation filter that counts words."""

import math

WORDS = {"insult": ["idiot", "clown"], "threat": ["hurt", "regret"], "spam": ["free", "click"]}


def predict(texts):
    counts = [[sum(word in text.lower() for word in words) for words in WORDS.values()] for text in texts]
    return [[1 / (1 + math.exp(3 - 5 * count)) for count in row] for row in counts]
