"""Slash commands: one for every intent, for when free text is not worth the guesswork."""

from dataclasses import dataclass

from debate.chat.intents import CHALLENGES, INTENTS
from debate.support.errors import unknown

# Each intent's command, and what may follow it.
COMMANDS = {
    "bottom_line": ("verdict", ""),
    "why": ("why", ""),
    "why_decision": ("decision", ""),
    "recourse": ("recourse", "[COL]"),
    "about_feature": ("feature", "[COL]"),
    "about_data": ("data", "[COL[=V]]"),
    "about_group": ("group", "[COL=V]"),
    "define": ("define", "WORD"),
    "crux": ("crux", ""),
    "counterexample": ("counter", "[SIZE]"),
    **{intent: (kind.name, "[SIZE]" if kind.local else "") for intent, kind in CHALLENGES.items()},
    "challenge_proxy": ("proxy", "[COL]"),
    "challenge_similarity": ("similarity", "[COL]"),
    "assert_argument": ("assert", "WEIGHT supports|attacks TARGET TEXT"),
    "disagree": ("disagree", ""),
    "present": ("present", "[SIZE]"),
    "answer": ("answer", ""),
    "call_for": ("call", "[SIZE]"),
    "pass": ("pass", ""),
    "new_neighbourhood": ("try", "SIZE [COL=V]"),
    "ignore_feature": ("ignore", "COL"),
    "set_reference": ("reference", "COL=V"),
    "what_if": ("what-if", "COL=V"),
    "show_neighbours": ("neighbours", "[N]"),
    "witness": ("witness", ""),
    "show_score": ("score", ""),
    "recap": ("recap", ""),
    "next_steps": ("next-steps", ""),
    "change_subject": ("subject", "ID"),
    "undo": ("undo", ""),
    "save": ("save", "[FILE]"),
    "concede": ("concede", ""),
    "small_talk": ("hello", ""),
    "help": ("help", ""),
    "quit": ("quit", ""),
}
_ALIASES = {"next": "pass", "exit": "quit", "q": "quit", "neighbors": "show_neighbours", "?": "help"}


@dataclass(frozen=True)
class Command:
    """An intent, with the words that its sizes, columns and values are to be found in."""

    intent: str
    text: str = ""
    is_slash: bool = False
    column: str | None = None  # The one that is meant, if the words name none.
    follows: str | None = None  # The intent whose answer a "why?" asks about.
    is_last: bool = True  # Of the requests in its line.


def _bare(name: str) -> str:
    return name.casefold().replace("-", "").replace("_", "")


_BY_NAME = {
    _bare(name): intent
    for name, intent in (
        *_ALIASES.items(),
        *((intent, intent) for intent in COMMANDS),
        *((name, intent) for intent, (name, _) in COMMANDS.items()),
    )
}


def parse_command(line: str) -> Command:
    """
    >>> command = parse_command("/what-if age=45")
    >>> command.intent, command.text
    ('what_if', 'age=45')
    """
    name, *rest = line.strip().removeprefix("/").split(maxsplit=1) or [""]
    if _bare(name) not in _BY_NAME:
        raise unknown("command", f"/{name}", [f"/{name}" for name, _ in COMMANDS.values()])
    return Command(_BY_NAME[_bare(name)], "".join(rest), is_slash=True)


def usage(intent: str) -> str:
    return "/{} {}".format(*COMMANDS[intent]).strip()


def help_lines() -> tuple[str, ...]:
    return (
        "Say what you think in your own words, or use a command. SIZE picks a neighbourhood.",
        *(f"  {usage(intent):<22}  {INTENTS[intent]}" for intent in COMMANDS),
    )
