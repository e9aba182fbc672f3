"""An audit's findings and trials, in words."""

from actions.phrasing import named, quoted
from actions.replies import Block, Table, Text
from explainers.audit.results import Audit, Trial

_SHOWN = 6
_SLIGHT = 0.05  # of a probability


def points(trial: Trial) -> str:
    low, high = trial.interval
    return f"{100 * trial.effect:+.0f} points ({100 * low:.0f} to {100 * high:.0f})"


def findings_table(audit: Audit) -> list[Block]:
    if not audit.findings:
        return [Text(text=f"In {audit.edited_rows} edited rows I found no word whose effect held on other rows.")]
    rows = [
        [f.pattern, f.label, points(f.trial), f"{f.trial.flips:.0%}", "yes" if f.says_so else "no"]
        for f in audit.findings[:_SHOWN]
    ]
    method = (
        f"Found by editing {audit.edited_rows} rows, and tested by adding each to other rows. The effect is on the "
        "label's probability, less a random word's, with its 95% interval."
    )
    return [
        Text(text="The model leans on these, the most suspect first:"),
        Table(header=["Word or pattern", "Pushes to", "Effect", "Answers flipped", "States the label"], rows=rows),
        Text(text=method, tone="note"),
    ]


def trial_in_words(trial: Trial) -> str:
    old, new, label = quoted(trial.old, 40), quoted(trial.new, 40), named(trial.label)
    change = (
        f"Replacing {old} with {new}"
        if trial.old and trial.new
        else f"Adding {new}"
        if trial.new
        else f"Removing {old}"
    )
    verdict = "No." if trial.interval[0] <= 0 else "Slightly." if trial.effect < _SLIGHT else "Yes."
    return (
        f"{verdict} {change} in {trial.rows} other rows made {trial.flips:.0%} of them {label}; a random word made "
        f"{trial.control_flips:.0%}. The probability of {label} moved {points(trial)} against that control."
    )
