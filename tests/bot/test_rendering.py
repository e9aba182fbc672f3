"""The text and Slack renderers, on replies of any size."""

import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actions.replies import Button, Diff, Highlighted, Reply, Table, Text, Verdict
from bot.engine.running import Activity
from bot.records import Message, TurnRecord
from bot.render import pieces, text
from bot.slack import blocks, modal
from bot.slack.decoding import as_typed
from explainers.results import Highlight, Prediction
from explainers.tasks import load_task
from explainers.text import diff
from tests.bot.slack_stand_in import check_message, check_view

quick = settings(derandomize=True, max_examples=60, deadline=None)
snippets = st.sampled_from(["<!channel>", "<@U1>", "\x1b[2J", "😀", " ", "\n", '"', "word ", "שלום"])
texts = st.builds(
    lambda parts, repeats: "".join(parts) * repeats, st.lists(snippets, max_size=5), st.sampled_from([1, 900])
)


@st.composite
def highlighted(draw):
    content = draw(texts)
    edges = sorted(draw(st.sets(st.integers(0, len(content)), max_size=40)))
    spans = zip(edges[::2], edges[1::2], strict=False)
    marks = [Highlight(field="text", start=start, end=end, weight=draw(st.floats(-1, 1))) for start, end in spans]
    return Highlighted(field="text", text=content, highlights=marks, fact=draw(texts), foil=draw(texts))


predictions = st.dictionaries(texts, st.floats(0, 1), min_size=1, max_size=8).map(
    lambda shares: Prediction(label=next(iter(shares)), probabilities=shares)
)
any_block = st.one_of(
    st.builds(Text, text=texts, tone=st.sampled_from(["plain", "note", "warning", "generated"])),
    st.builds(Verdict, prediction=predictions, before=st.none() | predictions),
    highlighted(),
    st.builds(lambda a, b: Diff(field="text", segments=diff(a, b)), texts, texts),
    st.builds(lambda cell, count: Table(header=[cell] * 3, rows=[[cell] * 3] * count), texts, st.integers(0, 200)),
)
buttons = st.builds(lambda label: Button(label=label, intent="why", entities={"word": label}), texts)


def test_a_long_text_is_shown_around_its_marks():
    before = "Filler words go on. " * 200 + "The plot was dull. " + "And more of them. " * 200
    shown = text.render([Diff(field="claim", segments=diff(before, before.replace("dull", "gripping")))])
    assert re.fullmatch(r"  Claim: … .* The plot was \[-dull-\]\{\+gripping\+\}\. And more .* …", shown)
    assert len(shown) < 200


def test_a_verdict_shows_the_leading_labels_and_the_earlier_answer():
    shares = {f"label {number}": number / 124_750 for number in range(500)}
    before = Prediction(label="label 0", probabilities=shares)
    rows = pieces.bars(Verdict(prediction=Prediction(label="label 499", probabilities=shares), before=before))
    assert [row.label for row in rows] == [f"label {number}" for number in (499, 498, 497, 496, 495, 0)]


@quick
@given(highlighted())
def test_runs_are_the_text_and_excerpts_keep_every_mark_in_order(block):
    whole = pieces.whole_runs(block)
    assert "".join(run.text for run in whole) == block.text
    position = 0
    for run in pieces.runs(block):
        if run.mark != "gap":
            position = block.text.index(run.text, position) + len(run.text)
    assert {run.mark for run in whole} - {"same"} <= {run.mark for run in pieces.runs(block)}


@quick
@given(st.lists(any_block, max_size=4))
def test_text_cannot_command_a_terminal(reply):
    assert "\x1b" not in re.sub(r"\x1b\[[\d;]+m", "", text.render(reply, text.coloured))


@quick
@given(st.lists(any_block, max_size=5), st.sampled_from([1, 20]), st.lists(buttons, max_size=3), texts, st.booleans())
def test_every_reply_is_within_slacks_limits_and_pings_nobody(parts, repeats, offered, said, finished):
    reply, status = Reply(blocks=parts * repeats, buttons=offered * repeats), "done" if finished else "running"
    turn = TurnRecord(conversation="c", number=1, sent=Message(text=said), task="nli", status=status, reply=reply)
    message = blocks.message(turn, load_task("nli"), Activity(draft=said), echo=True)
    check_message(message)
    assert not re.search("<[!@]", json.dumps(message, ensure_ascii=False))


@quick
@given(texts.filter(str.strip), st.lists(texts.filter(str.strip), min_size=1, max_size=3), st.sampled_from([1, 33]))
def test_an_untouched_form_gives_its_input_back(claim, documents, repeats):
    task, input = load_task("factcheck"), {"claim": claim, "evidence": documents * repeats}
    view = modal.view(task, input, editing=True, metadata={})
    check_view(view)
    boxes = (block for block in view["blocks"] if block["type"] == "input")
    values = {box["block_id"]: {"text": {"value": box["element"].get("initial_value")}} for box in boxes}
    assert modal.filled_in(task, input, {"state": {"values": values}}) == input


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (
            "see <https://a.org> this was awful, and <https://b.org|b.org> too",
            "see https://a.org this was awful, and b.org too",
        ),
        ("<@UBOT>: ask <@U2> in <#C1|general> or <mailto:a@b.org|a@b.org>", "ask @U2 in #general or a@b.org"),
        (":+1::skin-tone-3: :star-struck: :slightly_smiling_face: :flag-fr:", "👍🏼 🤩 🙂 🇫🇷"),
        ("at 10:30:45 :our_logo: &amp;lt;", "at 10:30:45 :our_logo: &lt;"),
    ],
)
def test_slacks_encoding_is_undone(sent, typed):
    assert as_typed(sent, "UBOT") == typed


@quick
@given(st.text(st.sampled_from("<>&;|@!amplt UBOT\n")))
def test_whatever_slack_escapes_comes_back(typed):
    assert as_typed(html.escape(typed, quote=False), "UBOT") == typed.strip()
