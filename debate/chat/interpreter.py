"""From typed lines to commands, with a question back when unsure and a check before anything final."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from debate.chat.commands import Command, parse_command, usage
from debate.chat.intents import ENDINGS, INTENTS
from debate.chat.language.details import details
from debate.chat.language.requests import requests_in
from debate.chat.language.understanding import Understanding
from debate.chat.language.vocabulary import Vocabulary
from debate.chat.thread import WANTS_A_COLUMN, in_context, repeated
from debate.llm.server import Server
from debate.report.transcript.record import ChatThread
from debate.support import limits

_YES = ("y", "yes", "yeah", "yep", "yup", "sure", "ok", "okay", "yes please", "yes i do", "correct")
_NO = ("n", "no", "nope", "nah", "none", "cancel")
_OPENERS = ("bottom_line", "why_decision", "help")
# From this probability the likeliest reading is worth a plain question, and no menu is needed.
_WORTH_ASKING = 0.3
# These are answered in plain words, which show how the line was read.
_UNANNOUNCED = ("small_talk", "disagree")


@dataclass(frozen=True)
class Reading:
    """What to carry out, if anything yet, and what to tell the user first."""

    commands: tuple[Command, ...] = ()
    notices: tuple[str, ...] = ()
    intent: str | None = None
    offered: tuple[str, ...] = ()  # One intent to say yes to, or a menu of them.


class Interpreter:
    def __init__(self, server: Server | None, warn: Callable[[str], None]) -> None:
        self._server = server
        self._warn = warn

    def read(
        self, line: str, thread: ChatThread, vocabulary: Vocabulary, available: Sequence[str]
    ) -> Reading:
        """`available` holds the intents that make sense in this debate."""
        limits.enforce(len(line), limits.CHAT_LINE_CHARACTERS, "characters in that line")
        answer, offered = line.casefold().rstrip(".!) "), [each for each in thread.offered if each in INTENTS]
        if offered and (answer in _NO or not line):
            return Reading(notices=("Carrying on.",))
        numbered = {str(number): intent for number, intent in enumerate(offered, 1)}
        if chosen := offered[0] if len(offered) == 1 and answer in _YES else numbered.get(answer):
            return Reading((in_context(Command(chosen, thread.offered_for), thread),), intent=chosen)
        if line.startswith("/") or not line:
            command = in_context(parse_command(line or "/pass"), thread)
            return Reading((command,), intent=command.intent)
        if again := repeated(line, thread, vocabulary):
            return _understood([again])
        requests = requests_in(line, vocabulary)
        commands = [Command(intent, text) for text, each in requests if (intent := each.intent)]
        if commands := commands or self._asked_of_llm(line, vocabulary, available):
            return _understood([in_context(command, thread) for command in commands])
        return _unsure(requests[0].understanding, available)

    def _asked_of_llm(self, line: str, vocabulary: Vocabulary, available: Sequence[str]) -> list[Command]:
        """It picks from lists, so it can supply no figure."""
        intent = self._chosen(
            line, "which move their message makes", {each: INTENTS[each] for each in available}
        )
        column = None
        if intent in WANTS_A_COLUMN and not details(line, vocabulary).named:
            columns = {name: vocabulary.descriptions.get(name, name) for name in vocabulary.columns}
            column = self._chosen(line, "which column their message is about", columns)
        return [Command(intent, line, column=column)] if intent else []

    def _chosen(self, line: str, what: str, options: Mapping[str, str]) -> str | None:
        if self._server is None:
            return None
        from debate.llm.choosing import choose

        def give_up(problem: str) -> None:
            self._server = None
            self._warn(problem)

        return choose(self._server, line, options, give_up, what)


def _understood(commands: Sequence[Command]) -> Reading:
    intent = commands[0].intent
    if intent in ENDINGS:
        return Reading((), (f"Do you want to {INTENTS[intent]}? (yes/no)",), intent, offered=(intent,))
    notice = f"Understood: {', then '.join(INTENTS[command.intent] for command in commands)}."
    in_order = (*(replace(command, is_last=False) for command in commands[:-1]), commands[-1])
    return Reading(in_order, () if intent in _UNANNOUNCED else (notice,), intent)


def _unsure(understanding: Understanding, available: Sequence[str]) -> Reading:
    likeliest = understanding.suggestions
    offered = tuple(each for each in likeliest if each in available and each not in (*ENDINGS, *_UNANNOUNCED))
    opening = "I am not sure what you mean. Type a number, or put it another way:"
    if (understanding.is_off_topic and understanding.probability < _WORTH_ASKING) or not offered:
        offered, opening = _OPENERS, "I can only talk about this case and its table. You could:"
    elif len(offered) == 1 or (offered[0] == likeliest[0] and understanding.probability >= _WORTH_ASKING):
        return Reading((), (f"Do you mean to {INTENTS[offered[0]]}? (yes/no)",), offered=offered[:1])
    options = (
        f"{number}. {INTENTS[each].capitalize()} ({usage(each).split()[0]})"
        for number, each in enumerate(offered, 1)
    )
    return Reading((), (opening, *options), offered=offered)
