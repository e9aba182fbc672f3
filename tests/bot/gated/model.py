"""A word-counting model whose tests decide how long it takes.

It holds any text with "slowly" in it until the file named by $GATE exists, and raises on "explode".
"""

import math
import os
import time
from pathlib import Path


def predict(rows):
    texts = [row["text"] for row in rows]
    if any("explode" in text for text in texts):
        raise RuntimeError("a secret detail")
    while any("slowly" in text for text in texts) and not Path(os.environ["GATE"]).exists():
        time.sleep(0.02)
    scores = [2 * text.count("lovely") - 2 * text.count("awful") + 0.5 for text in texts]
    return [[1 - kind, kind] for kind in ((1 + math.tanh(score / 2)) / 2 for score in scores)]
