"""Which version and which alternative answer a question is about."""

from actions import mentions, phrasing
from actions.chat import Chat, Subject
from explainers.english import listed
from explainers.errors import Unsupported


def labels_named(chat: Chat, subject: Subject) -> list[mentions.Mention]:
    labels = subject.prediction.probabilities
    unquoted = mentions.mentions(mentions.without_quotes(chat.said), labels)
    choices = subject.input.get(chat.task.field_of_kind("choices") or "", [])
    return unquoted or mentions.mentions(chat.said, labels) or mentions.by_position(chat.said, list(choices))


def foil_for(chat: Chat, subject: Subject, named: list[mentions.Mention]) -> str | None:
    """The label to contrast with. For a multi-label model, the flag that is asked about."""
    prediction = subject.prediction
    if clicked := chat.detail("foil"):
        return clicked
    if prediction.flags is not None:
        return named[0].name if named else None
    others = [mention for mention in named if mention.name != prediction.label]
    return min(others, key=lambda mention: not mention.rejected).name if others else None


def refuse_unknown_label(chat: Chat, subject: Subject) -> None:
    if (word := mentions.unknown_label(chat.said)) and not labels_named(chat, subject):
        labels = listed(map(phrasing.named, phrasing.ranked(subject.prediction)), "or")
        raise Unsupported(f"The model can't say {phrasing.quoted(word)}. Its answers are {labels}.")
