"""Slash commands: one for every intent, for when free text is not worth the guesswork."""

from dataclasses import dataclass

from debate.chat.intents import CHALLENGES, INTENTS
from debate.support.errors import unknown

# Each intent's command, and what may follow it.
COMMANDS = {
    "why": ("why", ""),
    "counterexample": ("counter", "[SIZE]"),
    **{intent: (kind.name, "[SIZE]" if kind.local else "") for intent, kind in CHALLENGES.items()},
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
    "change_subject": ("subject", "ID"),
    "undo": ("undo", ""),
    "save": ("save", "[FILE]"),
    "concede": ("concede", ""),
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
    >>> parse_command("/what-if age=45")
    Command(intent='what_if', text='age=45', is_slash=True)
    """
    name, *rest = line.strip().removeprefix("/").split(maxsplit=1) or [""]
    if _bare(name) not in _BY_NAME:
        raise unknown("command", f"/{name}", [f"/{name}" for name, _ in COMMANDS.values()])
    return Command(_BY_NAME[_bare(name)], "".join(rest), is_slash=True)


def usage(intent: str) -> str:
    return "/{} {}".format(*COMMANDS[intent]).strip()


def help_lines() -> tuple[str, ...]:
    width = max(len(usage(intent)) for intent in COMMANDS)
    return (
        "Say what you think in your own words, or use a command. SIZE picks a neighbourhood.",
        *(f"  {usage(intent):<{width}}  {INTENTS[intent]}" for intent in COMMANDS),
    )
