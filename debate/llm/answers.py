"""Questions whose answer must be one of a list."""

import json
from collections.abc import Sequence
from contextlib import suppress

from debate.llm.client import message
from debate.llm.dialect import REASONING_TOKENS, Request


def question(text: str, answers: Sequence[str], *, instructions: str = "", also: str = "") -> Request:
    """`also` names a field of free text to ask for beside the answer."""
    fields = {"answer": {"type": "string", "enum": list(answers)}} | (
        {also: {"type": "string"}} if also else {}
    )
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    # Some servers enforce the schema without showing it to the model.
    form = f'Reply with a JSON object whose "answer" is one of {json.dumps(answers, ensure_ascii=False)}.'
    return {
        "messages": [message("system", f"{instructions}\n{form}".strip()), message("user", text)],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": schema},
        },
        "max_completion_tokens": REASONING_TOKENS,
    }


def unfenced(reply: str) -> str:
    return reply.removeprefix("```json").strip("`\n ")


def read_answer(reply: str | None, answers: Sequence[str]) -> str | None:
    """The answer that `reply` gives and nothing else. One mentioned within a sentence is not guessed at.

    >>> [read_answer(reply, ["Yes", "No"]) for reply in ('{"answer": "No"}', "yes.", "No idea")]
    ['No', 'Yes', None]
    """
    if reply is None:
        return None
    given = unfenced(reply)
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        value = json.loads(given)["answer"]
        given = value if isinstance(value, str) else json.dumps(value)
    by_folded = {answer.casefold(): answer for answer in answers}
    return by_folded.get(given.casefold()) or by_folded.get(given.strip('". ').casefold())
