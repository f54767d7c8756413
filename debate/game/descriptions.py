"""A move in words, for a player who is choosing one."""

from debate.evidence.facts import Neighbourhood, Tally
from debate.game.moves import Move
from debate.game.state import State


def described(move: Move, made: State) -> str:
    """`made` is the state after the move."""
    if move.kind == "pass":
        return "Pass, and end your turn."
    if move.kind == "concede":
        return "Concede, and end the debate."
    if move.kind == "claim":
        return "Claim that people like the subject are treated worse for being in the group."
    step = made.history[-1]
    found = made.evidence[step.neighbourhood] if step.neighbourhood else None
    where = f"neighbourhood {step.neighbourhood}"
    if move.kind == "call":
        return f"Call for {where}, which its owner must then present."
    if move.kind == "answer":
        return f"Answer the challenge to {where} with its figures, which changes no score."
    if move.kind == "question":
        weight = made.evidence.case.arguments[step.adds[0]].base
        action = (
            f"Raise the {move.question} question{f' on {where}' if found else ''}, of weight {weight:.2f}"
        )
    else:
        assert found is not None
        action = f"{move.kind.capitalize()} {where}, for the {move.side}: {_rates(found, move)}"
    return f"{action}. The score for bias would be {step.strength:.2f}."


def _rates(found: Neighbourhood, move: Move) -> str:
    def rate(tally: Tally, people: str) -> str:
        return f"{tally.favourable:,} of {tally.count:,} {people} ({tally.rate:.0%})"

    others, group = rate(found.others, "others"), rate(found.group, "in the group")
    own, rival = (others, group) if move.side == "proponent" else (group, others)
    return f"{own} got the favourable decision, against {rival}"
