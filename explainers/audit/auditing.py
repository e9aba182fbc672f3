"""From probes to tested findings, and from one edit to its test across a dataset."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import mean

from explainers.audit.patterns import HIGH_RATING, LOW_RATING
from explainers.audit.results import Audit, Finding, Probe, Trial
from explainers.audit.suspects import Suspect, suspects
from explainers.audit.trials import FEWEST_ROWS, Trials
from explainers.control import Control
from explainers.editing.reviewer import load_reviewer
from explainers.editing.search import EditedField
from explainers.errors import Unsupported
from explainers.predictors.base import Predictor
from explainers.results import Input
from explainers.text import splices, words

SCREENED, TESTED = 30, 12  # suspects
SCREENING_ROWS, TRIAL_ROWS = 10, 60
MAX_CHANGES_TESTED = 3
_EXAMPLES = 3


def require_fixed_labels(predictor: Predictor) -> None:
    if predictor.task.field_of_kind("choices") or predictor.task.field_of_kind("image"):
        raise Unsupported("Testing words across a dataset needs a text task whose rows share their labels.")


def audit(predictor: Predictor, probes: Sequence[Probe], others: Sequence[Input], control: Control) -> Audit:
    """`others` are rows that were not probed. Suspects are chosen without them, so their intervals are fair."""
    field = probes[0].field
    seen = Trials(predictor, [probe.input for probe in probes], field, control)
    likeliest, screened = suspects(probes)[:SCREENED], []
    for done, suspect in enumerate(likeliest):
        control.progress("Screening suspects", done / len(likeliest))
        with suppress(Unsupported):
            effect = seen.run("", suspect.spelling, suspect.label, SCREENING_ROWS).effect
            says_so = _says_so(predictor, suspect, probes, control)
            screened.append((_suspicion(effect, None, says_so), suspect, says_so))
    unseen, findings = Trials(predictor, others, field, control), []
    for done, (_, suspect, says_so) in enumerate(sorted(screened, key=lambda entry: -entry[0])[:TESTED]):
        control.progress("Testing suspects on other rows", done / min(len(screened), TESTED))
        with suppress(Unsupported):
            if (trial := unseen.run("", suspect.spelling, suspect.label, TRIAL_ROWS)).interval[0] > 0:
                findings.append(_finding(predictor, suspect, says_so, trial, control))
    return Audit(
        model=predictor.summary().name,
        edited_rows=len(probes),
        flip_rate=mean(probe.edited is not None for probe in probes),
        findings=sorted(findings, key=lambda f: -_suspicion(f.trial.interval[0], f.unmoved, f.says_so)),
    )


def _suspicion(effect: float, unmoved: float | None, says_so: bool) -> float:
    """A model should lean on "awful". It should not lean on what leaves another reader unmoved."""
    return effect * (0.3 if says_so else 1) * (1 if unmoved is None else 0.5 + unmoved / 2)


def _finding(predictor: Predictor, suspect: Suspect, says_so: bool, trial: Trial, control: Control) -> Finding:
    examples, unmoved = sorted(suspect.probes, key=lambda probe: len(probe.edited or ""))[:_EXAMPLES], []
    with suppress(Unsupported):
        for probe in examples:
            edited = EditedField(probe.input, probe.field).input_with(probe.edited or "")
            before, after = load_reviewer(predictor, probe.fact, probe.foil, control).predict_all([probe.input, edited])
            unmoved.append(before.label == after.label)
    return Finding(
        pattern=suspect.pattern,
        label=suspect.label,
        removed=suspect.removed,
        inserted=suspect.inserted,
        expected=suspect.expected,
        unmoved=mean(unmoved) if unmoved else None,
        says_so=says_so,
        trial=trial,
        examples=examples,
    )


def _says_so(predictor: Predictor, suspect: Suspect, probes: Sequence[Probe], control: Control) -> bool:
    # A rating does state a label, but a model that needs one is not reading the text.
    if len(predictor.task.fields) > 1 or suspect.pattern in (LOW_RATING, HIGH_RATING):
        return False
    probe = next(probe for probe in probes if suspect.label in (probe.fact, probe.foil))
    try:
        reviewer = load_reviewer(predictor, probe.fact, probe.foil, control)
    except Unsupported:
        return False
    input: Input = {probe.field: f"It was {suspect.spelling}."}
    return bool(reviewer.logits([input])[0, reviewer.labels(input).index(suspect.label)] > 0)


def in_general(
    predictor: Predictor, dataset: Sequence[Input], before: Input, after: Input, label: str, control: Control
) -> list[Trial]:
    """A trial for each change that an edit made. Where few rows have the old words, the new ones are added."""
    require_fixed_labels(predictor)
    field = next(name for name in after if after[name] != before.get(name))
    text, edited = (EditedField({field: ""} | input, field).text for input in (before, after))
    trials, found = Trials(predictor, [row for row in dataset if row != before], field, control), []
    changes = [(text[start:end].strip(), new.strip()) for start, end, new in splices(text, edited)]
    for old, new in [change for change in dict.fromkeys(changes) if words(" ".join(change))][:MAX_CHANGES_TESTED]:
        control.progress("Making that change across the dataset", None)
        replacing = [old] if old and trials.rows_with(old) >= FEWEST_ROWS else []
        for replaced in replacing + [""] * bool(new):
            with suppress(Unsupported):
                found.append(trials.run(replaced, new, label, TRIAL_ROWS))
                break
    if not found:
        raise Unsupported(f"Fewer than {FEWEST_ROWS} rows of the dataset can take that change.")
    return found
