"""Whatever is said about whatever text, the parser answers, and changes only what it reports."""

from hypothesis import given, settings
from hypothesis import strategies as st

from explainers.tasks import load_task, texts_of
from explainers.text import Splice, apply
from explainers.whatif import Changed, Described, Unclear, interpret

SENTIMENT, CHOICE, FACTCHECK = map(load_task, ["sentiment", "choice", "factcheck"])
WORDS = "The the a an A plot was dull not great Great I it don't waiter's 3/10 2 red café İ ß 😍 日本 and but"
MARKS = [*".,!?:;()\"'“”’-&<\n\t\0\ue000…", "<br />", "\n\n", "->"]
CUES = (
    "what if|replace|change|with|to|remove|without|add|before|after|at the end|at the start|instead of|and|every"
    "|the second|the last|sentence|word|the part about|everything after|only keep|swap|move|make|it said|was|in caps"
    "|in the question|option|as an option|the claim|document|between|from|the rating|exclamation mark|stop after"
)


def joined(pieces, most):
    piece = st.tuples(st.sampled_from(pieces), st.sampled_from([" ", " ", " ", " ", ""])).map("".join)
    return st.lists(piece, min_size=1, max_size=most).map("".join)


texts = (joined(WORDS.split() * 3 + MARKS, 14) | st.text(min_size=1, max_size=20)).filter(str.strip)
messages = joined(CUES.split("|") * 2 + WORDS.split() * 2 + MARKS, 8) | st.text(max_size=20)
several = st.lists(texts, min_size=2, max_size=3, unique=True)
inputs = st.one_of(
    st.tuples(st.just(SENTIMENT), st.fixed_dictionaries({"text": texts})),
    st.tuples(st.just(CHOICE), st.fixed_dictionaries({"question": texts, "choices": several})),
    st.tuples(st.just(FACTCHECK), st.fixed_dictionaries({"evidence": several | texts, "claim": texts})),
)
quick = settings(max_examples=200, deadline=None, derandomize=True, database=None)


@quick
@given(inputs, messages, texts)
def test_changes_only_what_it_reports(task_and_input, said, last):
    task, input = task_and_input
    result = interpret(task, input, said, input | {task.editable_field(input): last})
    if isinstance(result, Unclear):
        assert result.question
        assert all(task.read(option.input) != input and option.label for option in result.options)
    elif isinstance(result, Described):
        assert result.field in input
    else:
        assert task.read(result.input) == result.input != input
        for field, value in input.items():
            rebuilt = []
            for item, text in enumerate([*texts_of(value), "", ""]):
                own = [
                    Splice(s.start, s.end, s.text) for s in result.splices if (s.field, s.item or 0) == (field, item)
                ]
                edges = [0, *(edge for splice in own for edge in splice[:2]), len(text)]
                assert edges == sorted(edges)
                rebuilt.append(apply(text, own))
            assert [text for text in rebuilt if text.strip()] == texts_of(result.input.get(field, []))


@quick
@given(texts, texts, st.sampled_from(["replace zebra with lion", "lion instead of zebra", "zebra -> lion"]))
def test_a_replaced_word_leaves_every_other_character(before, after, said):
    result = interpret(SENTIMENT, {"text": f"{before} some zebra {after}"}, said)
    assert result.input == {"text": f"{before} some lion {after}"}


def test_long_and_repetitive_texts_and_messages_get_an_answer():
    for piece in ["good and ", '" ', "replace good with ", "("]:
        text = "good " + piece * 5000
        for said in [piece * 5000, piece * 25, f"remove every {piece}", f"what if it said: {text}!", "it was good"]:
            assert isinstance(interpret(SENTIMENT, {"text": text}, said), Changed | Unclear | Described)
