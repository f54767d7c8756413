"""Commands that are moves in the debate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from debate.chat.inquiring import Inquirer
from debate.chat.language.details import Details
from debate.chat.live_debate import LiveDebate
from debate.chat.mentions import conditions_in
from debate.evidence.case import argument_id
from debate.evidence.facts import Neighbourhood
from debate.evidence.neighbourhoods.selection import Selection
from debate.evidence.rules import Question
from debate.game.legality import IllegalMove, twin_of
from debate.game.moves import Move
from debate.support.errors import InputError
from debate.support.phrasing import listed
from debate.support.schema import validated
from debate.table.conditions import Condition


class Mover:
    def __init__(self, debate: LiveDebate, inquirer: Inquirer) -> None:
        self._debate = debate
        self._inquirer = inquirer

    def challenge(self, question: Question | None, found: Details) -> None:
        """Counter, or raise a question. One that cannot be played is still answered with its figures."""
        debate, state = self._debate, self._debate.state
        name = (self._named(found) or debate.focus).id
        rules = state.evidence.settings.rules
        if question is not None and question not in rules.questions:
            raise InputError(
                f"The {rules.name} rules do not ask the {question} question; they ask about "
                f"{listed(rules.questions)}. Start again with --rules careful to raise it."
            )
        try:
            debate.play(Move("question" if question else "counter", name, question))
        except IllegalMove:
            played = argument_id(question, name) in state.on_table if question else state.is_countered(name)
            self._inquirer.recap(name, question, played=played)

    def present(self, found: Details) -> None:
        debate, state = self._debate, self._debate.state
        if (found.size and not self._named(found)) or self._beyond_the_group(found):
            return self.explore(found)
        own = [each for each in self._held_back() if debate.human in (None, state.owners[each.id])]
        best = min if debate.human is not None and state.seats[debate.human].role == "opponent" else max
        chosen = self._named(found) or best(own, key=lambda each: each.gap, default=None)
        if chosen is None:
            raise InputError("You have no neighbourhood left to present. Try one of your own, as in /try 25.")
        return self._bring_up(chosen)

    def call(self, found: Details) -> None:
        theirs = [
            each for each in self._held_back() if self._debate.state.owners[each.id] != self._debate.human
        ]
        chosen = self._named(found) or next(iter(theirs), None)
        if chosen is None:
            raise InputError("The other side is holding nothing back.")
        self._bring_up(chosen)

    def answer(self, found: Details) -> None:
        name = (self._named(found) or self._debate.focus).id
        try:
            self._debate.play(Move("answer", name))
        except IllegalMove:
            self._inquirer.recap(name, None, played=self._debate.state.is_countered(name))

    def explore(self, found: Details) -> None:
        """Another neighbourhood. A protected value, as in "only Caucasians", says whom to compare with."""
        settings = self._debate.state.evidence.settings
        conditions = self._beyond_the_group(found)
        limited: dict[str, Sequence[object]] = {
            "exact": [name for name in found.same if name not in settings.protected],
            "where": [each for each in conditions if each.column not in settings.protected],
            "reference": [each for each in conditions if each.column in settings.protected],
        }
        if not any(limited.values()) and found.radius is None:
            if (named := self._named(found)) is not None and named.selection.is_plain_ball:
                return self._bring_up(named)
            if found.size is None and found.relative is None:
                raise InputError(
                    'Say which people: "the 25 closest", "a wider one", or /try 100 COLUMN=VALUE.'
                )
        return self._explore(found, limited)

    def ignore(self, found: Details) -> None:
        state = self._debate.state
        features = state.evidence.settings.features or ()
        columns = [name for name in found.columns if name in features]
        if not columns:
            raise InputError(f"Say which feature to ignore. The features are {listed(features) or 'none'}.")
        self._explore(found, {"ignore": columns})

    def compare_with(self, found: Details) -> None:
        reference = self._beyond_the_group(found)
        if not reference:
            column = self._debate.state.evidence.settings.protected[0]
            raise InputError(f"Say whom to compare with, as in /reference {column}=VALUE.")
        self._explore(replace(found, relative=None), {"reference": reference})

    def _explore(self, found: Details, limited: Mapping[str, Sequence[object]]) -> None:
        focus = self._debate.focus
        size = focus.k or max(focus.size, 1)
        size = {"larger": 2 * max(size, focus.size), "smaller": max(1, size // 2), None: size}[found.relative]
        if found.radius is not None:
            extent = {"radius": found.radius}
        else:
            extent = {"k": size if found.size is None else found.size}
        selection = validated(Selection, {**extent, **limited})
        if twin := twin_of(self._debate.state, selection):
            self._inquirer.same_people(twin, selection)
        else:
            self._debate.play(Move("explore", selection=selection))
            self._inquirer.both_verdicts()

    def _bring_up(self, found: Neighbourhood) -> None:
        debate, state = self._debate, self._debate.state
        if state.is_presented(found.id):
            self._inquirer.recap(found.id, None, played=state.is_countered(found.id))
        else:
            debate.play(Move("present" if state.owners[found.id] == debate.human else "call", found.id))

    def _beyond_the_group(self, found: Details) -> list[Condition]:
        """The conditions named, but for the group itself, which any sentence may mention."""
        return [
            each for each in conditions_in(found) if each not in self._debate.state.evidence.settings.group
        ]

    def _held_back(self) -> list[Neighbourhood]:
        return [
            each
            for each in self._debate.state.evidence.docket
            if not self._debate.state.is_presented(each.id)
        ]

    def _named(self, found: Details) -> Neighbourhood | None:
        """A neighbourhood goes by its size with ties, or by its K. The one under discussion comes first."""
        state = self._debate.state
        live = [self._debate.focus, *(state.evidence[name] for name in state.live)]
        return next((each for each in live if found.size and found.size in (each.size, each.k)), None)
