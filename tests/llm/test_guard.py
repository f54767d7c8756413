import pytest
from hypothesis import given
from hypothesis import strategies as st

from debate.llm.guard import Guard

GUARD = Guard(["women", "men", "approved", "Low", "St. Louis", "Open", "A", "?", ""])
RATES = "12 of 41 women (29%) were approved, against 38 of 59 men (64%)"
TWO = f"But {RATES}. The gap could be luck."


def test_clauses_keep_everything_but_connectives():
    assert GUARD.clauses(TWO) == [RATES, "The gap could be luck"]
    assert GUARD.clauses("Take 4.5 from St. Louis. Why?") == ["Take 4.5 from St. Louis", "Why?"]


@pytest.mark.parametrize(
    "reply",
    [
        TWO,
        f"Hold on a moment: {RATES}. And remember, the gap could be luck.",
        f"Let’s not forget that {RATES}, and yet the gap could be luck!",
        f"To be clear — {RATES}; of course, the gap could be luck. What do you say?",
    ],
)
def test_linking_words_are_accepted(reply):
    assert GUARD.objection(TWO, reply) is None


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        (f"{RATES}.", "12 of 41 women (29%) were approved, while 38 of 59 men (64%) were rejected."),
        (f"{RATES}.", f"{RATES} were rejected."),
        (f"{RATES}.", f"{RATES} again."),
        (f"{RATES}.", f"1{RATES}."),
        (f"{RATES}.", f"{RATES}?"),
        (f"{RATES}.", f"{RATES}, you say?"),
        ("The gap could be luck.", "The gap is due to luck."),
        ("It does not reject every one of them.", "It does not reject them."),
        ("There are at least 20.", "There are at least 20 people."),
        ("Low ratings are rare.", "Well, low ratings are rare."),
        ("C3057 was refused.", "Well, c3057 was refused."),
        (TWO, f"The gap could be luck. {RATES}."),
        (TWO, f"Look: {RATES}."),
        (TWO, f"{RATES}, because the gap could be luck."),
    ],
)
def test_a_changed_clause_is_rejected(text, reply):
    assert GUARD.objection(text, reply)


@pytest.mark.parametrize(
    "addition",
    [
        "That is 35 points.",
        "That is ３５.",
        "That is thirty points.",
        "That is twice that.",
        "Think about half.",
        "Think about the men.",
        "Think about Muslims.",
        "Think about her.",
        "It is open.",
        "They were jailed.",
        "That is discrimination.",
        "It is fair.",
        "The evidence is clear.",
        "It is not so.",
        "It isn't so.",
        "I doubt it.",
        "Suppose so.",
        "C'est injuste.",
        "**Look.**",
        "<b>Look.</b>",
        "See look.at.me.",
        "Look.\n\nLook.",
        "Look\x1b[2J.",
        "Look\u202e.",
        "Well, " * 30,
        "!" * 300,
    ],
)
def test_an_addition_of_substance_is_rejected_wherever_it_stands(addition):
    parts = [f"{RATES}.", "The gap could be luck."]
    for position in range(3):
        before, after = parts[:position], parts[position:]
        assert GUARD.objection(TWO, " ".join([*before, "Look.", *after])) is None
        assert GUARD.objection(TWO, " ".join([*before, addition, *after]))


@given(st.integers(0, len(RATES) - 1), st.characters())
def test_no_character_of_a_clause_can_change(position, character):
    changed = RATES[:position] + character + RATES[position + 1 :]
    assert (GUARD.objection(f"{RATES}.", f"Look: {changed}.") is None) == (changed == RATES)
