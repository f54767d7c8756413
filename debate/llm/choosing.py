"""Reading a typed line that the offline matcher was unsure of."""

from collections.abc import Callable, Mapping

from debate.llm.answers import question, read_answer
from debate.llm.client import ServerFault, ask_once
from debate.llm.server import Server

_NO_MOVE = "none_of_these"


def choose(
    server: Server,
    text: str,
    options: Mapping[str, str],
    warn: Callable[[str], None],
    what: str = "which move their message makes",
) -> str | None:
    """The name of the option (name: description) that `text` asks for, or None.

    `warn` is called only when the server has failed, after which the caller should stop asking.
    """
    if not options:
        return None
    offered = {**options, _NO_MOVE: "The message is unclear, or asks for something else."}
    instructions = "\n".join(
        [
            f"The user is debating whether a classifier is biased. Say {what}.",
            *(f"- {name}: {description}" for name, description in offered.items()),
        ]
    )
    try:
        reply = ask_once(server, question(text, list(offered), instructions=instructions))
    except ServerFault as fault:
        warn(f"{fault} Your words are read without it.")
        return None
    return read_answer(reply.text, list(options))
