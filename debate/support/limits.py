"""The sizes past which input is refused. docs/limits.md lists them for users."""

from debate.support.errors import InputError

ROWS = 5_000_000
COLUMNS = 2_000
CELLS = 100_000_000
CELL_CHARACTERS = 100_000
TABLE_BYTES = 2 * 1024**3
GROUPS = 200
NEIGHBOURHOODS = 20
EXPLORED_NEIGHBOURHOODS = 200
LISTED_ROWS = 10_000
FEATURE_WEIGHT = 100
AGENTS = 12
ROUNDS = 200
GRAPH_ARGUMENTS = 100_000
GRAPH_EDGES = 1_000_000
TEXT_FILE_BYTES = 64 * 1024**2
TEMPLATE_CHARACTERS = 10_000
CHAT_LINE_CHARACTERS = 2_000


def enforce(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"Too many {what}: the limit is {limit:,}.")
