"""From typed lines to commands, with a menu when unsure and a check before anything final."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from debate.chat.commands import Command, parse_command, usage
from debate.chat.intents import ENDINGS, INTENTS
from debate.chat.language.details import details
from debate.chat.language.understanding import understand
from debate.chat.language.vocabulary import Vocabulary
from debate.llm.server import Server
from debate.support import limits

_YES = ("y", "yes", "yeah", "yep", "yup", "sure", "ok", "okay", "yes please")
_NO = ("n", "no", "nope", "nah", "none", "cancel")


@dataclass(frozen=True)
class Reading:
    """A command to carry out, if there is one yet, and what to tell the user first."""

    command: Command | None
    notices: tuple[str, ...] = ()


class Interpreter:
    def __init__(self, server: Server | None, warn: Callable[[str], None]) -> None:
        self._server = server
        self._warn = warn
        self._menu: tuple[Command, ...] = ()
        self._to_confirm: Command | None = None

    @staticmethod
    def warm_up(vocabulary: Vocabulary) -> None:
        """The matcher and the vocabulary are built on first use, which should not be the first reply."""
        understand("why", vocabulary)
        details("why", vocabulary)

    def read(self, line: str, vocabulary: Vocabulary, available: list[str]) -> Reading:
        """`available` holds the intents that make sense now, for an LLM to choose among."""
        menu, to_confirm = self._menu, self._to_confirm
        self._menu, self._to_confirm = (), None
        limits.enforce(len(line), limits.CHAT_LINE_CHARACTERS, "characters in that line")
        answer = line.casefold().rstrip(".!) ")
        if to_confirm and answer in _YES:
            return Reading(to_confirm)
        if (menu or to_confirm) and (answer in _NO or not line):
            return Reading(None, ("Carrying on.",))
        if choice := {str(number): each for number, each in enumerate(menu, 1)}.get(answer):
            return self._understood(choice)
        if line.startswith("/"):
            return Reading(parse_command(line))
        if not line:
            return Reading(Command("pass"))
        understanding = understand(line, vocabulary)
        intent = understanding.intent or self._ask_llm(line, available)
        if intent is not None:
            return self._understood(Command(intent, line))
        self._menu = tuple(Command(each, line) for each in understanding.suggestions)
        options = (
            f"{number}. {INTENTS[each.intent].capitalize()} ({usage(each.intent).split()[0]})"
            for number, each in enumerate(self._menu, 1)
        )
        return Reading(None, ("I am not sure what you mean. Type a number, or put it another way:", *options))

    def _understood(self, command: Command) -> Reading:
        if command.intent in ENDINGS:
            self._to_confirm = replace(command, text="")
            return Reading(None, (f"Do you want to {INTENTS[command.intent]}? (yes/no)",))
        return Reading(command, (f"Understood: {INTENTS[command.intent]}.",))

    def _ask_llm(self, line: str, available: list[str]) -> str | None:
        if self._server is None:
            return None
        from debate.llm.choosing import choose

        def give_up(problem: str) -> None:
            self._server = None
            self._warn(problem)

        return choose(self._server, line, {intent: INTENTS[intent] for intent in available}, give_up)
