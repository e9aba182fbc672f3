"""The answer, how sure it is, and the model and data behind it."""

from pathlib import Path

from actions import buttons, phrasing
from actions.buttons import button
from actions.chat import Chat
from actions.handlers import foils
from actions.handlers.inputs import say_verdict
from actions.phrasing import named, percent
from actions.replies import Block, Button, Table, Text
from explainers.english import listed
from explainers.results import Prediction

_ROWS = 8


async def predict(chat: Chat) -> None:
    subject = await chat.subject()
    await say_verdict(chat, subject, *chat.which_version(subject))


async def confidence(chat: Chat) -> None:
    chat.task.require("confidence")
    subject = await chat.subject()
    prediction = subject.prediction
    asked = [mention.name for mention in foils.labels_named(chat, subject)]
    labels = list(dict.fromkeys([*phrasing.ranked(prediction)[:_ROWS], *asked]))
    table = Table(header=["Label", "Probability"], rows=[[n, percent(prediction.probabilities[n])] for n in labels])
    if thresholds := prediction.thresholds:
        table.header.append("Flagged from")
        for row, label in zip(table.rows, labels, strict=True):
            row.append(percent(thresholds[label]))
    await chat.say(
        *chat.which_version(subject),
        _sureness(prediction),
        table,
        Text(text="These are the model's own scores. A model can be sure and still be wrong.", tone="note"),
        buttons=buttons.about(chat, subject.number, *buttons.offered(chat, button("performance")), but="confidence"),
        answer=subject.answer(),
    )


def _sureness(prediction: Prediction) -> str:
    if prediction.flags is not None:
        return f"Each label is judged alone against its threshold. The answer is {phrasing.verdict(prediction)}."
    share = prediction.probabilities[prediction.label]
    sure = "very sure" if share >= 0.95 else "fairly sure" if share >= 0.75 else "not at all sure"
    return f"The model is {sure}: {phrasing.verdict(prediction)}."


async def similar(chat: Chat) -> None:
    chat.task.require("similar")
    subject = await chat.subject()
    examples = await chat.turn.explain(lambda model, control: model.similar(subject.input, control))
    rows = [[phrasing.summary(found.input, 160), found.label or "none", found.predicted] for found in examples]
    blocks: list[Block | str] = [
        "The closest rows in the dataset:",
        Table(header=["Text", "Label", "Model"], rows=rows),
    ]
    await chat.say(
        *(blocks if rows else ["I found nothing similar in the dataset."]),
        buttons=buttons.about(chat, subject.number, but="similar"),
        answer=subject.answer(),
    )


async def performance(chat: Chat) -> None:
    chat.task.require("performance")
    measured = await chat.turn.explain(lambda model, control: model.performance(control))
    low, high = measured.interval
    blocks: list[Block | str] = [
        f"The model is right on {measured.accuracy:.1%} of {measured.rows:,} rows of the dataset "
        f"(95% interval: {low:.1%} to {high:.1%})."
    ]
    if mistakes := measured.mistakes[:5]:
        rows = [
            [m.label, m.predicted, f"{m.count:,}", *([phrasing.summary(m.example, 100)] if m.example else [])]
            for m in mistakes
        ]
        header = ["Label", "Model said", "Times", "For example"][: len(rows[0])]
        blocks += ["Its most common mistakes:", Table(header=header, rows=rows)]
    await chat.say(*blocks, buttons=_related(chat, "about_data", "about_model"))


async def about_model(chat: Chat) -> None:
    chat.task.require("about_model")
    summary = await chat.turn.explain(lambda model, _: model.about_model())
    millions = round((summary.parameters or 0) / 1e6)
    size = f", {millions:,} million parameters" if millions else ""
    name = Path(summary.name).name if Path(summary.name).is_absolute() else summary.name  # not the server's folders
    text = f"The model is {name} ({summary.architecture}{size}), running on {summary.device}."
    if summary.labels:
        text += f" Its labels are {listed(map(named, summary.labels))}."
    if summary.max_tokens:
        longer = "ignores the rest" if chat.task.truncates else "takes a longer text in windows"
        text += f" It reads {summary.max_tokens:,} tokens at a time and {longer}."
    await chat.say(text, buttons=_related(chat, "performance", "about_data"))


async def about_data(chat: Chat) -> None:
    chat.task.require("about_data")
    data = await chat.turn.explain(lambda model, _: model.about_data())
    counts = sorted(data.label_counts.items(), key=lambda item: -item[1])
    rows = [[label, f"{count:,}", f"{count / data.rows:.0%}"] for label, count in counts[:_ROWS]]
    fields = listed(field.name for field in chat.task.fields)
    text = f"The attached dataset, {data.name}, has {data.rows:,} rows of {fields}."
    if counts[_ROWS:]:
        text += f" These are the most common of its {len(counts):,} labels:"
    await chat.say(
        text,
        *([Table(header=["Label", "Rows", "Share"], rows=rows)] if rows else []),
        Text(text="It need not be the data that the model was trained on.", tone="note"),
        buttons=_related(chat, "performance", "about_model"),
    )


def _related(chat: Chat, *intents: str) -> list[Button]:
    return buttons.offered(chat, *map(button, intents), *buttons.next_steps(chat))
