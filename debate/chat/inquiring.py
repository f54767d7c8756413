"""Commands that ask about the case. Each is answered from the QBAF and the rows, and changes no score."""

from collections.abc import Mapping

from debate.chat.language.details import Details
from debate.chat.live_debate import LiveDebate
from debate.evidence.case import argument_id
from debate.evidence.group_data import GroupData
from debate.evidence.neighbourhoods.selection import Selection
from debate.evidence.neighbours import Neighbours
from debate.evidence.population import all_hold
from debate.evidence.rules import Question
from debate.evidence.subject import Evidence
from debate.evidence.verdict import judge
from debate.game.moves import REFEREE, WITNESS
from debate.report.voice.narrator import Narrator
from debate.report.voice.scene import explored_ruling, objections_in, seen, subject_name, verdict_variables
from debate.scenario.loaded import LoadedScenario
from debate.support.errors import InputError

WHY_LEVELS = 4
_NEIGHBOURS, _MOST_NEIGHBOURS, _MOST_TRAITS = 3, 8, 15


class Inquirer:
    def __init__(self, debate: LiveDebate, loaded: LoadedScenario, narrator: Narrator) -> None:
        self._debate = debate
        self._loaded = loaded
        self._narrator = narrator

    def why(self, level: int) -> None:
        """From the score, to a neighbourhood's conclusion, to how its figures are made, to the rows."""
        if level >= WHY_LEVELS:
            return self.neighbours(Details())
        state, words = self._debate.state, self._narrator.words
        conclusions = [
            {
                "n": seen(state.evidence[name], words),
                "countered": state.is_countered(name),
                **{kind: state.evaluation.strength_of(argument_id(kind, name)) for kind in ("disadv", "adv")},
            }
            for name in state.live
            if state.is_presented(name)
        ]
        variables = {**self._about(self._debate.focus.id), "level": level, "conclusions": conclusions}
        return self._say(self._debate.respondent, "chat-why", variables)

    def recap(self, neighbourhood: str, question: Question | None, *, played: bool) -> None:
        variables = self._about(neighbourhood, question) | {"played": played, "asked": None}
        self._say(REFEREE, "chat-recap", variables, neighbourhood=neighbourhood)

    def same_people(self, neighbourhood: str, asked: Selection) -> None:
        variables = self._about(neighbourhood) | {"asked": asked}
        self._say(REFEREE, "chat-recap", variables, neighbourhood=neighbourhood)

    def _about(self, neighbourhood: str, question: Question | None = None) -> dict[str, object]:
        state = self._debate.state
        found = state.evidence[neighbourhood]
        objections = objections_in(state.evidence, neighbourhood, "disadv" if found.gap >= 0 else "adv")
        return {
            "n": seen(found, self._narrator.words),
            "score": state.strength,
            "objection": objections[question] if question else None,
            "objections": [each for each in objections.values() if each.holds],
            "raised": [kind for kind in objections if argument_id(kind, neighbourhood) in state.on_table],
        }

    def score(self) -> None:
        self._say(REFEREE, "chat-score", self._standing() | {"retrial": None, "n": None})

    def both_verdicts(self) -> None:
        """After exploring. To ignore a feature or change the comparison also asks for the case anew."""
        neighbours, found = self._debate.state.neighbours, self._debate.state.evidence.neighbourhoods[-1]
        variant = neighbours.under(found.selection)
        retrial = None if variant is neighbours else variant.evidence.evaluation.ruling()
        n = seen(found, self._narrator.words)
        self._say(REFEREE, "chat-score", self._standing() | {"retrial": retrial, "n": n})

    def _standing(self) -> dict[str, object]:
        state = self._debate.state
        everything = frozenset(state.evidence.case.ids_of([None, *state.live]))
        return {
            "score": judge(state.evidence.case, state.on_table).strength[0].item(),
            "unplayed": len(everything - state.on_table),
            "ruling": state.evidence.evaluation.ruling(),
            "explored": explored_ruling(state.evidence, everything),
        }

    def neighbours(self, found: Details) -> None:
        """The subject beside the closest people with the opposite decision."""
        neighbours, words = self._debate.state.neighbours, self._narrator.words
        evidence, population, table = (
            neighbours.evidence,
            neighbours.group_data.population,
            neighbours.group_data.table,
        )
        opposite = population.favourable != population.favourable[neighbours.person]
        people = neighbours.nearest(opposite, min(found.size or _NEIGHBOURS, _MOST_NEIGHBOURS))
        rows = [neighbours.row, *population.rows[people].tolist()]
        lines = []
        for name in (*evidence.subject.traits, evidence.settings.favourable.column):
            own, *theirs = (words.value(name, table[name].label(row)) for row in rows)
            lines.append(
                (words.column(name), own, *(f"{value} *" if value != own else value for value in theirs))
            )
        *traits, decisions = lines
        if len(traits) > _MOST_TRAITS:
            traits = [line for line in traits if len(set(line[1:])) > 1][:_MOST_TRAITS]
        names = [id if evidence.settings.id else f"row {id}" for id in neighbours.ids(people)]
        distances = ("distance", "", *map(str, neighbours.distances[people].tolist()))
        self._say(
            self._debate.respondent,
            "chat-neighbours",
            {"count": len(people), "left_out": len(lines) - 1 - len(traits)},
            table=[("", subject_name(evidence), *names), *traits, decisions, distances]
            if len(people)
            else (),
            private=True,
        )

    def what_if(self, found: Details) -> None:
        neighbours, words = self._debate.state.neighbours, self._narrator.words
        changes = self._changes(found)
        table, settings = neighbours.group_data.table, neighbours.group_data.settings
        for column, value in changes.items():
            if not table[column].ordered:
                changes[column] = table[column].labels[table[column].code_of(value)]
            table = table.with_cell(neighbours.row, column, changes[column])
        leaves_group = not all_hold(settings.group, table)[neighbours.row]
        changed = (
            neighbours.evidence
            if leaves_group
            else Neighbours(GroupData(table, settings), neighbours.row).evidence
        )
        decision = self._loaded.decision_if(neighbours.row, changes) if self._loaded.model else None
        variables = {
            **verdict_variables(changed, words),
            "changes": [
                f"{words.column(name)} {words.value(name, value)}" for name, value in changes.items()
            ],
            "leaves_group": leaves_group,
            "docket": neighbours.evidence.evaluation.ruling(),
            "has_model": self._loaded.model is not None,
            "decision": decision,
        }
        self._say(REFEREE, "chat-what-if", variables, evidence=changed, private=True)

    def _changes(self, found: Details) -> dict[str, str]:
        neighbours = self._debate.state.neighbours
        table, traits = neighbours.group_data.table, neighbours.evidence.subject.traits
        # "White instead of Black" names the subject's own value too.
        changes = {column: value for column, value in found.values if value != traits[column]}
        for column, shift in found.shifts:
            if traits[column] is not None:
                changes[column] = f"{table[column].values()[neighbours.row] + shift:.12g}"
        for column in found.columns:
            others = [label for label in table[column].labels[:3] if label != traits[column]]
            if not changes and not found.values and len(others) == 1:
                changes[column] = others[0]
        if found.values and not changes:
            column, value = found.values[0]
            raise InputError(f"The subject already has {column} = {value}. Give another value.")
        if not changes:
            example = next(iter(found.columns or traits))
            raise InputError(f"Say what to change, and to what, as in /what-if {example}=VALUE.")
        return changes

    def witness(self) -> None:
        testimony = self._loaded.testimony(self._debate.state.neighbours, self._narrator.words)
        if not testimony:
            raise InputError("There is no model to question: the decisions come from a column of the table.")
        for statement in testimony:
            self._debate.aside(WITNESS, statement, private=True)

    def _say(
        self,
        agent: str,
        template: str,
        variables: Mapping[str, object],
        evidence: Evidence | None = None,
        **details: object,
    ) -> None:
        evidence = evidence or self._debate.state.evidence
        text = self._narrator.say(template, evidence, variables, agent=agent)
        named = [
            subject_name(evidence),
            *(found.skipped for found in evidence.neighbourhoods if found.skipped),
        ]
        self._debate.aside(agent, text, **{"private": any(name in text for name in named), **details})
