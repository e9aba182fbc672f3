"""The 80 kinds of thing in COCO, which the detector knows, and model-written other words for them."""

import re
from collections import Counter
from collections.abc import Sequence

from lemminflect import getInflection

from explainers.english import is_negation
from explainers.results import Region

_LISTED = """person: man, woman, boy, girl, child, kid, baby, guy, lady, people, player, skier, surfer, rider
bicycle: bike | car: taxi, van | motorcycle: motorbike, scooter | airplane: plane, aeroplane, jet, aircraft | bus
train: tram, locomotive | truck: lorry | boat: ship, sailboat, ferry | traffic light: stoplight, traffic signal
fire hydrant: hydrant | stop sign | parking meter | bench | bird: duck, pigeon, seagull | cat: kitten | dog: puppy
horse: pony | sheep: lamb | cow: cattle, bull | elephant | bear | zebra | giraffe | backpack: rucksack | umbrella
handbag: purse | tie: necktie | suitcase: luggage | frisbee | skis: ski | snowboard | sports ball: ball | kite
baseball bat: bat | baseball glove: mitt | skateboard | surfboard | tennis racket: racket, racquet | bottle
wine glass | cup: mug | fork | knife | spoon | bowl | banana | apple | sandwich: burger | orange | broccoli | carrot
hot dog | pizza | donut: doughnut | cake | chair | couch: sofa | potted plant: houseplant | bed | dining table: table
toilet | tv: television, monitor | laptop | mouse | remote | keyboard | cell phone: phone, cellphone, smartphone
microwave | oven: stove | toaster | sink | refrigerator: fridge | book | clock | vase | scissors | teddy bear
hair drier: hair dryer | toothbrush"""


def plural(noun: str) -> str:
    *first, last = noun.split()
    return " ".join([*first, "people" if last == "person" else getInflection(last, "NNS")[0]])


_KINDS = {
    form: names[0]
    for entry in re.split(r"\n| \| ", _LISTED)
    if (names := re.split(r"[:,] ", entry))
    for name in names
    for form in (name, plural(name))
}
# Not the first word of "bus stop" or "orange shirt".
_NAMED = re.compile(
    rf"\b({'|'.join(sorted(_KINDS, key=len, reverse=True))})\b"
    r"(?<!\borange)(?! (?:stop|station|tracks?|lane|tower|slope)s?\b)"
    r"|\b(orange)\b(?=[.,;]|$)(?<!is orange)(?<!are orange)(?<!and orange)",
    re.IGNORECASE,
)


def is_plural(word: str) -> bool:
    return word.lower() in {plural(name) for name in re.split(r"[:,] |\n| \| ", _LISTED)}


def counted(objects: Sequence[Region]) -> list[str]:
    counts = Counter(region.name or "" for region in objects)
    return [name if count == 1 else f"{count} {plural(name)}" for name, count in counts.items()]


def things_named(text: str) -> dict[str, str]:
    """Each kind that the text says is there, with its word for it."""
    found = {}
    for match in _NAMED.finditer(text):
        if not any(map(is_negation, text[: match.start()].split()[-3:])):
            found[_KINDS[match[0].lower()]] = match[0]
    return found


def kinds_in(text: str) -> dict[str, str]:
    """The same, whether it says that they are there or not."""
    return {_KINDS[match[0].lower()]: match[0] for match in _NAMED.finditer(text)}
