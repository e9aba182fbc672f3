"""Which patterns edits remove or insert far more often than their frequency explains."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explainers.audit.patterns import patterns
from explainers.audit.results import Probe
from explainers.editing.search import EditedField
from explainers.results import Change, Why

MAX_STRONGEST = 2


@dataclass
class Suspect:
    pattern: str
    label: str
    removed: int = 0
    inserted: int = 0
    expected: float = 0
    spellings: Counter[str] = field(default_factory=Counter)
    probes: list[Probe] = field(default_factory=list)  # whose edit touched it

    @property
    def surprise(self) -> float:
        from scipy.stats import poisson  # slow to import

        return float(-poisson.logsf(self.removed + self.inserted - 1, self.expected))

    @property
    def spelling(self) -> str:
        return self.spellings.most_common(1)[0][0]


def probe_of(change: Change, why: Why) -> Probe:
    """Edits prefer words that have opposites, so deletions are counted too: a shortcut may have none."""
    weighed = sorted((word for word in why.highlights if word.field == change.field), key=lambda word: -word.weight)
    strongest = [word for word in weighed[:MAX_STRONGEST] if word.weight > max(weighed[0].weight / 2, 0)]
    return Probe(
        input=change.input,
        field=change.field,
        fact=change.fact,
        foil=change.foil,
        edited=EditedField(change.edit.input, change.field).text if change.edit else None,
        strongest=[word.text_in(change.input) for word in strongest],
    )


def suspects(probes: Sequence[Probe]) -> list[Suspect]:
    """Most surprising first."""
    found: dict[tuple[str, str], Suspect] = {}
    chance_removals: dict[tuple[str, str], float] = defaultdict(float)
    frequency: Counter[str] = Counter()
    insertions: Counter[str] = Counter()
    for probe in probes:
        text = EditedField(probe.input, probe.field).text
        before, after = _spellings(text), _spellings(text if probe.edited is None else probe.edited)
        removed = {pattern for pattern in before if len(before[pattern]) > len(after.get(pattern, []))}
        inserted = {pattern for pattern in after if len(after[pattern]) > len(before.get(pattern, []))}
        deleted = {pattern for pattern, spelt in before.items() if {*" ".join(spelt).split()} & {*probe.strongest}}
        for pattern in sorted(removed | deleted):
            suspect = found.setdefault((pattern, probe.fact), Suspect(pattern, probe.fact))
            suspect.removed += 1
            suspect.spellings.update(before[pattern])
            suspect.probes += [probe] * (pattern in removed)
        for pattern in sorted(inserted):
            suspect = found.setdefault((pattern, probe.foil), Suspect(pattern, probe.foil))
            suspect.inserted += 1
            suspect.spellings.update(after[pattern])
            suspect.probes.append(probe)
        length = sum(map(len, before.values()))
        for pattern, spelt in before.items():
            chance_removals[pattern, probe.fact] += min(len(removed | deleted) * len(spelt) / length, 1)
            frequency[pattern] += len(spelt)
        insertions[probe.foil] += len(inserted)
    total = max(frequency.total(), 1)
    for key, suspect in found.items():
        suspect.expected = chance_removals[key] + insertions[suspect.label] * (frequency[suspect.pattern] + 1) / total
    repeated = [suspect for suspect in found.values() if suspect.removed + suspect.inserted > max(suspect.expected, 1)]
    return [repeated[index] for index in np.argsort([-suspect.surprise for suspect in repeated], kind="stable")]


def _spellings(text: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for pattern, start, end in patterns(text):
        found[pattern].append(text[start:end])
    return found
