"""What an audit returns."""

from pydantic import Field

from explainers.results import Input, Result


class Trial(Result):
    """One change made to many rows, against a control: a random word changed in the same way."""

    old: str  # "" when `new` was added
    new: str  # "" when `old` was removed
    label: str
    rows: int  # none of which had `label` as its answer
    flips: float  # the share that then got `label`
    control_flips: float
    effect: float  # the mean rise in the label's probability, less the control's
    interval: tuple[float, float]  # 95%, by bootstrap


class Probe(Result):
    """What one row showed."""

    input: Input
    field: str
    fact: str
    foil: str
    edited: str | None  # the field after the smallest edit
    strongest: list[str]  # the words whose deletion does most for the foil


class Finding(Result):
    pattern: str  # a word, or a kind such as "a low rating"
    label: str  # that it speaks for
    removed: int
    inserted: int
    expected: float  # how often edits would touch it if they picked words by frequency
    unmoved: float | None  # of its edits that a second model read, the share that left that model's answer alone
    says_so: bool  # the second model reads the word alone as stating the label
    trial: Trial
    examples: list[Probe] = Field(default_factory=list)


class Audit(Result):
    model: str
    edited_rows: int
    flip_rate: float
    findings: list[Finding]  # most suspect first
