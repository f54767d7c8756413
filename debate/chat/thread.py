"""Lines that lean on the one before: "and savings?", "drop it", "why?"."""

import re
from dataclasses import replace

from debate.chat.commands import Command
from debate.chat.language.clauses import clauses
from debate.chat.language.tokens import Token
from debate.chat.language.vocabulary import Vocabulary
from debate.report.transcript.record import ChatThread

_LINKING = re.compile(
    r"and|also|too|as|well|ok|okay|so|now|then|same|again|do|the|for|with|at|among|of|an?|h(?:is|er)|my|their"
    r"|what|how|about|instead|please|just|only|try|make|it|people|applicants|ones?"
)
_POINTING = re.compile(r"\b(?:it|its|that|thats|this|them|those)\b")
# What each intent can be asked again with.
_AGAIN_WITH = {
    "column": ("ignore_feature", "challenge_proxy", "define", "about_data", "recourse", "about_feature"),
    "value": ("what_if", "about_data", "about_group", "set_reference", "new_neighbourhood"),
    "number": ("what_if", "new_neighbourhood"),
}
WANTS_A_COLUMN = ("ignore_feature", "challenge_proxy", "about_feature", "what_if", "define")
_EXPLAINED = ("about_feature", "why_decision", "recourse", "about_data", "about_group", "crux")
_LONGEST_WHY = 6


def repeated(line: str, thread: ChatThread, vocabulary: Vocabulary) -> Command | None:
    """The last request again, if the line gives nothing but another column, value or number for it."""
    read = vocabulary.read(line)
    words = [item.text for item in read if isinstance(item, Token) and not item.is_number]
    mentions = [item[0] for item in read if not isinstance(item, Token)]
    if len(words) == len(read) or not all(map(_LINKING.fullmatch, words)):
        return None
    has_number = len(words) + len(mentions) < len(read)
    given = "number" if has_number else "value" if any(each.value for each in mentions) else "column"
    # "What about X?" opens a topic. It does not drop X from the comparison, or compare with X alone.
    opens = "about" in words and not has_number and thread.intent not in ("what_if", "about_data")
    is_bare_column = given == "column" and ("about" in words or not words)
    if thread.intent not in _AGAIN_WITH[given] or opens or is_bare_column:
        return None
    return Command(str(thread.intent), line, column=thread.column if thread.intent == "what_if" else None)


def in_context(command: Command, thread: ChatThread) -> Command:
    """With what "it" stands for, or with the answer that a short "why?" asks about."""
    terms = [term for clause in clauses(command.text) for term in clause]
    words = " ".join(word for term in terms for word in term.words)
    if command.intent == "why" and thread.intent in _EXPLAINED and len(terms) <= _LONGEST_WHY:
        return replace(command, follows=thread.intent)
    names_something = any(term.tag in ("FEATURE", "MOST", "GROUP") for term in terms)
    points = _POINTING.search(words) and (command.intent != "define" or len(terms) <= 4)
    if command.intent in WANTS_A_COLUMN and points and not names_something and not command.is_slash:
        return replace(command, column=thread.column)
    return command
