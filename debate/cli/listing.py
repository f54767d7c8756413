"""`debate list`."""

import textwrap
import tomllib

from debate.cli.console import Output
from debate.support import bundled
from debate.support.files import read_text


def list_bundled() -> None:
    """List the bundled scenarios, agents and voices."""
    scenarios, agents = (
        {name: tomllib.loads(read_text(path)) for name, path in bundled.toml_files(kind).items()}
        for kind in ("scenarios", "agents")
    )
    sections = {
        "Scenarios (debate run NAME)": {name: keys["title"] for name, keys in scenarios.items()},
        "Agents (--agent NAME)": {
            name: f"{keys['description']} Strategy: {keys['strategy']}." for name, keys in agents.items()
        },
        "Voices (--voice NAME)": {
            name: read_text(path / "about.txt") for name, path in bundled.voices().items()
        },
    }
    out = Output()
    indent = max(len(name) for entries in sections.values() for name in entries) + 4
    blocks = [
        "\n".join(
            [heading]
            + [
                textwrap.fill(
                    about, out.width, initial_indent=f"  {name}".ljust(indent), subsequent_indent=" " * indent
                )
                for name, about in entries.items()
            ]
        )
        for heading, entries in sections.items()
    ]
    out.write("\n\n".join(blocks) + "\n")
