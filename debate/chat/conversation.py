"""A chat from first line to verdict. It reads and prints nothing itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from debate.chat.casting import cast
from debate.chat.commands import COMMANDS, Command, help_lines
from debate.chat.inquiring import WHY_LEVELS, Inquirer
from debate.chat.intents import ENDINGS
from debate.chat.interpreter import Interpreter
from debate.chat.language.details import Details
from debate.chat.live_debate import LiveDebate
from debate.chat.mentions import mentioned, vocabulary_of
from debate.chat.playing import Mover
from debate.evidence.neighbours import Neighbours
from debate.evidence.rules import QUESTIONS
from debate.game.moves import CLOSING, REFEREE, Move, Step
from debate.game.play import close
from debate.game.state import State
from debate.game.strategies.agents import strategies_of
from debate.llm.server import Server
from debate.report.transcript.heading import case_lines
from debate.report.transcript.record import HUMAN, ChatLog, Record
from debate.report.voice.polishing import polished, polisher_for
from debate.report.voice.words import headline
from debate.scenario.loaded import LoadedScenario
from debate.support.errors import InputError
from debate.support.phrasing import listed, printable


@dataclass(frozen=True)
class Reply:
    """Shown in this order. Only `steps` go on the record."""

    notices: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    hints: tuple[str, ...] = ()
    save_to: Path | None = None


class Conversation:
    def __init__(
        self, loaded: LoadedScenario, side: str, *, server: Server | None = None, polish: bool = False
    ) -> None:
        self._loaded = loaded
        self._scenario = loaded.scenario
        self._side = side
        self._polish_with = server if polish else None
        self._players = cast(self._scenario.agents, side)
        self._strategies = strategies_of(self._players, (), loaded.llm, loaded.notify)
        self._warned_of_llm = False
        self._interpreter = Interpreter(server, self._warn_of_llm)
        self._lines: list[str] = []
        self._whys = 0
        self._out_of_moves = False
        self.is_over = False
        self._seat(loaded.neighbours(self._scenario.subject))

    def _seat(self, neighbours: Neighbours) -> None:
        self._debate = LiveDebate(neighbours, self._players, self._strategies, self._scenario.seed)
        self._narrator = self._loaded.narrator(self._scenario, neighbours, self._players)
        self._inquirer = Inquirer(self._debate, self._loaded, self._narrator)
        self._mover = Mover(self._debate, self._inquirer)
        self.vocabulary = vocabulary_of(neighbours, self._narrator.words)
        self._interpreter.warm_up(self.vocabulary)
        self._spoken = 0
        self._polisher = self._polish_with and polisher_for(
            self._polish_with,
            neighbours.evidence,
            self._narrator.words,
            self._warn_of_llm,
            self._loaded.progress,
        )

    def _warn_of_llm(self, problem: str) -> None:
        """One server both polishes and reads, and its failure is worth one warning."""
        if not self._warned_of_llm:
            self._loaded.notify(problem)
        self._warned_of_llm = True

    @property
    def state(self) -> State:
        return self._debate.state

    def open(self, saved: Record | None = None) -> Reply:
        """Begin, or go on from a saved chat about the same case."""
        if saved is not None:
            self._resume(saved)
        elif self.state.evidence.subject.has_case:
            self._debate.open()
        if not self.state.evidence.subject.has_case:
            return replace(self.close(), notices=self._heading())
        steps = self.state.history if saved else self._voice()
        return Reply(self._heading(), steps, hints=self._opening_hints())

    def _resume(self, saved: Record) -> None:
        ours, theirs = self.state.evidence, saved.evidence
        tallies = (
            [(each.id, each.group, each.others) for each in evidence.docket] for evidence in (ours, theirs)
        )
        if next(tallies) != next(tallies) or ours.evaluation.ruling() != saved.ruling:
            raise InputError("The saved chat was about another table, or other settings. Give the same ones.")
        steps = [step for step in saved.moves if step.kind not in CLOSING]
        self._debate.restore(steps, [(each, each.owner) for each in saved.neighbourhoods if each.explored])
        self._spoken = len(steps)
        self._lines = list(saved.chat.lines if saved.chat else ())

    def hear(self, line: str) -> Reply:
        """Whatever is typed, the answer is a reply and never an error."""
        line = printable(" ".join(line.split()))
        notices: tuple[str, ...] = ()
        before = self.state
        try:
            reading = self._interpreter.read(line, self.vocabulary, self._available())
            self._lines.append(line)
            notices = reading.notices
            reply = Reply() if reading.command is None else self._carry_out(reading.command)
            steps = self._voice(typed=line)
        except InputError as problem:
            if before.neighbours is self.state.neighbours:
                self._debate.state = before
            return Reply((*notices, str(problem)))
        return replace(reply, notices=notices + reply.notices, steps=steps)

    def _carry_out(self, command: Command) -> Reply:
        intent = command.intent
        self._whys = min(self._whys + 1, WHY_LEVELS) if intent == "why" else 0
        out_of_moves, self._out_of_moves = self._out_of_moves, False
        if intent == "help":
            return Reply(help_lines())
        if intent == "save":
            named = (
                command.text.strip("\"'") if command.is_slash else mentioned(command, self.vocabulary).path
            )
            return Reply(save_to=Path(named or "chat.json"))
        if intent == "change_subject":
            return self._change_subject(command)
        if intent == "pass":
            return self._pass(again=out_of_moves)
        if intent == "concede" and self._debate.human is not None:
            self._debate.play(Move("concede"))
        if intent in ENDINGS:
            self._close()
        else:
            self._actions()[intent](mentioned(command, self.vocabulary))
        return Reply(hints=("Ask why again to go a level deeper.",) if self._whys == 1 else ())

    def _actions(self) -> dict[str, Callable[[Details], None]]:
        mover, inquirer = self._mover, self._inquirer
        return {
            **{f"challenge_{question}": partial(mover.challenge, question) for question in QUESTIONS},
            "counterexample": partial(mover.challenge, None),
            "present": mover.present,
            "call_for": mover.call,
            "answer": mover.answer,
            "new_neighbourhood": mover.explore,
            "ignore_feature": mover.ignore,
            "set_reference": mover.compare_with,
            "show_neighbours": inquirer.neighbours,
            "what_if": inquirer.what_if,
            "why": lambda _: inquirer.why(self._whys),
            "show_score": lambda _: inquirer.score(),
            "witness": lambda _: inquirer.witness(),
            "undo": lambda _: self._debate.undo(),
        }

    def _available(self) -> list[str]:
        asked = self.state.evidence.settings.rules.questions
        barred = {f"challenge_{question}" for question in QUESTIONS if question not in asked}
        return [
            intent
            for intent in COMMANDS
            if intent not in barred and (intent != "witness" or self._loaded.model)
        ]

    def _pass(self, *, again: bool) -> Reply:
        if again:
            self._close()
        elif not self._debate.go_on():
            self._out_of_moves = True
            return Reply(
                hints=("No agent has more to say. Ask what you like, or pass again for the verdict.",)
            )
        return Reply()

    def _change_subject(self, command: Command) -> Reply:
        """The earlier debate stays on the record as asides, since its arguments are about someone else."""
        found = Details() if command.is_slash else mentioned(command, self.vocabulary)
        subject = command.text if command.is_slash else found.subject or found.size
        if not subject:
            raise InputError("Say whose case to debate, as in /subject ID.")
        neighbours = self._loaded.neighbours(subject)
        if not neighbours.evidence.subject.has_case:
            ending = close(LiveDebate(neighbours, self._players, self._strategies, 0).state)
            raise InputError(self._narrator.narrate(ending.evidence, ending.history)[-1].text)
        earlier, ruling = self.state, self.state.evidence.evaluation.ruling()
        self._scenario = self._scenario.overridden({"subject": str(subject)})
        self._seat(neighbours)
        for step in earlier.history:
            self._debate.aside(step.agent, step.text, table=step.table, typed=step.typed, private=True)
        self._debate.aside(REFEREE, f"The verdict on that case: {headline(ruling).lower()}. Now to another.")
        self._spoken = len(self.state.history)
        self._debate.open()
        return Reply(
            (self.state.history[self._spoken - 1].text, *self._heading()), hints=self._opening_hints()
        )

    def close(self) -> Reply:
        if not self.is_over:
            self._close()
        return Reply(steps=self._voice())

    def _close(self) -> None:
        self._debate.state = close(self.state)
        self.is_over = True

    def record(self) -> Record:
        """The chat so far, closed by the referee. The chat itself can go on."""
        state = self.state if self.is_over else close(self.state)
        record = self._loaded.record(
            self._scenario, state, self._worded(state), self._players, self._narrator
        )
        agents = tuple(
            each.model_copy(update={"strategy": "human"}) if each.name == HUMAN else each
            for each in record.agents
        )
        log = ChatLog(side=self._side, lines=tuple(self._lines))
        return record.model_copy(update={"agents": agents, "chat": log})

    def _worded(self, state: State) -> tuple[Step, ...]:
        history = state.history
        new = range(self._spoken, len(history))
        spoken = (self._narrator.speak(state.evidence, history[:place], history[place]) for place in new)
        return (*history[: self._spoken], *spoken)

    def _voice(self, typed: str | None = None) -> tuple[Step, ...]:
        """Put the steps not yet spoken into words, and return them."""
        history = self._worded(self.state)
        new = list(history[self._spoken :])
        if self._polisher:
            agents = [place for place, step in enumerate(new) if step.agent != HUMAN]
            for place, step in zip(
                agents, polished([new[place] for place in agents], self._polisher), strict=True
            ):
                new[place] = step
        if new and typed is not None:
            new[0] = new[0].model_copy(update={"typed": typed})
        self._debate.state = replace(self.state, history=(*history[: self._spoken], *new))
        self._spoken = len(history)
        return tuple(new)

    def _heading(self) -> tuple[str, ...]:
        return tuple(
            case_lines(self.state.evidence, self._narrator.words, picked=self._scenario.subject is None)
        )

    def _opening_hints(self) -> tuple[str, ...]:
        state, human = self.state, self._debate.human
        if human is None:
            return ('You are looking on. Press Enter for the next move, or ask: "why?", "could it be luck?"',)
        own = [each for each in state.evidence.docket if state.owners[each.id] == human]
        sizes = [f"{each.size:,}" for each in own if not state.is_presented(each.id)]
        holding = f" Yours to /present: the {listed(sizes, 'or the')} most similar people." if sizes else ""
        examples = (
            '"but some of them got it", "could it be luck?"'
            if self._side == "opponent"
            else '"here is my evidence"'
        )
        return (
            f"You are the {self._side}.{holding}",
            f'Type what you think ({examples}, "why?", "try the 25 closest"), Enter to pass, or /help.',
        )
