"""The flags that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from debate.cli.console import note
from debate.support.errors import InputError, quoted
from debate.support.progress import Progress, silent

if TYPE_CHECKING:
    from debate.llm.server import Server
    from debate.scenario.file import Scenario
    from debate.study import Study


def flag(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of flags as one parameter."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {each.name: each.annotation for each in own if is_dataclass(each.annotation)}

    @wraps(command)
    def gathering(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    spread = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for each in sorted(own, key=lambda each: each.name in groups)
        for parameter in (
            inspect.signature(groups[each.name]).parameters.values() if each.name in groups else [each]
        )
    ]
    gathering.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return gathering


@dataclass(frozen=True)
class ReadFlags:
    """What a table's file cannot say about itself."""

    columns: Annotated[str | None, flag("A,B", "Names for the columns of a file that has no header.")] = None
    sheet: Annotated[str | None, flag("NAME", "The sheet of an Excel workbook.")] = None
    encoding: Annotated[str | None, flag("NAME", "The encoding of a text file, such as cp1251.")] = None
    delimiter: Annotated[
        str | None, flag("CHAR", "What separates cells, if not a comma, semicolon or tab.")
    ] = None
    header_row: Annotated[int | None, flag("N", "The line with the column names, if it is not found.")] = None
    decimal: Annotated[str | None, flag("MARK", "The decimal mark, . or , where 1.234 is unclear.")] = None
    date_order: Annotated[str | None, flag("ORDER", "dmy or mdy, where 01/02/2024 is unclear.")] = None

    def keys(self) -> dict[str, Any]:
        given = {field.name: getattr(self, field.name) for field in fields(ReadFlags)}
        return given | {"columns": _split(self.columns and [self.columns])}


@dataclass(frozen=True)
class _Question:
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A bundled scenario, a scenario file, or a table (- for stdin)."
        ),
    ]
    favourable: Annotated[
        str | None, flag("COL=V", 'The decision column and its good outcome: COL=V, COL=V1,V2 or "COL<=4".')
    ] = None
    group: Annotated[
        list[str] | None,
        flag(
            "COL[=V]",
            "The group; repeat for an intersection. COL alone: the subject's own value, or each in turn.",
        ),
    ] = None
    reference: Annotated[list[str] | None, flag("COL=V", "Compare with these people only.")] = None
    id: Annotated[str | None, flag("COL", "The column that names people.", "--id")] = None
    features: Annotated[
        list[str] | None, flag("A,B", "Measure similarity on these. Default: every other column.")
    ] = None
    ignore: Annotated[list[str] | None, flag("A,B", "Leave these columns out altogether.")] = None
    proxy: Annotated[
        list[str] | None, flag("A,B", "These stand in for the group: keep them on view, but explain nothing.")
    ] = None
    unrecorded: Annotated[
        float | None, flag("POINTS", "Assume that something not in the table explains this much of any gap.")
    ] = None
    truth: Annotated[str | None, flag("COL=V", "The true outcome that deserves the favourable decision.")] = (
        None
    )
    keep: Annotated[
        list[str] | None, flag("COL=V", "Read NA, None or null in this column as a real value.")
    ] = None
    unknown: Annotated[
        list[str] | None,
        flag("COL=V", "Read these values as unknown: 9999, say, or a withdrawn application."),
    ] = None
    where: Annotated[list[str] | None, flag("COL=V", "Use only the rows that meet this condition.")] = None
    category: Annotated[list[str] | None, flag("A,B", "These columns hold codes, not quantities.")] = None
    number: Annotated[list[str] | None, flag("A,B", "These columns hold quantities.")] = None
    count: Annotated[str | None, flag("COL", "How many people each row stands for.")] = None
    sample_weight: Annotated[
        str | None, flag("COL", "Sampling weights. Nothing is concluded if they change the gap.")
    ] = None
    rules: Annotated[str | None, flag("NAME", "careful (the default) or paper.")] = None
    k: Annotated[str | None, flag("K,K", "The sizes of the neighbourhoods.", "--k")] = None
    semantics: Annotated[str | None, flag("NAME", "linear, quadratic-energy or df-quad.")] = None


@dataclass(frozen=True)
class ServerFlags:
    llm_url: Annotated[str | None, flag("URL", "An OpenAI-compatible server. Default: OpenAI's.")] = None
    llm_model: Annotated[str | None, flag("NAME", "The model to ask for.")] = None
    llm_key_env: Annotated[
        str | None, flag("VAR", "The environment variable whose key may be sent there.")
    ] = None
    llm_timeout: Annotated[float | None, flag("SECONDS", "How long to wait for a reply.")] = None
    llm_max_tokens: Annotated[int | None, flag("N", "The longest reply, reasoning included.")] = None

    def server(self, *, required: bool = False) -> "Server | None":
        """None unless the user asked for an LLM."""
        if self.llm_url is None and self.llm_model is None and not required:
            return None
        from debate.llm.server import Server
        from debate.support.schema import validated

        given = {field.name.removeprefix("llm_"): getattr(self, field.name) for field in fields(ServerFlags)}
        return validated(Server, {key: value for key, value in given.items() if value is not None})


@dataclass(frozen=True)
class SourceFlags(ServerFlags, ReadFlags, _Question):
    """A table, and the question to ask of it."""

    def scenario(self, **overrides: Any) -> "Scenario":
        from debate.scenario.file import load_scenario

        given = {
            field.name: getattr(self, field.name) for field in fields(_Question) if field.name != "source"
        }
        given |= {name: _split(given[name]) for name in ("features", "ignore", "proxy", "category", "number")}
        given["k"] = _sizes(self.k)
        scenario = load_scenario(self.source)
        if self.ignore and not set(scenario.ignore) <= set(given["ignore"]):
            note("--ignore replaces the scenario's own list, whose columns are now used as features.")
        return scenario.overridden(given | self.keys() | overrides)

    def study(self, scenario: "Scenario", progress: Progress = silent) -> "Study":
        from debate.cli.study import CommandStudy

        return CommandStudy(self, scenario, progress)


Subject = Annotated[
    str | None,
    flag("X", "Whose case: an id or, without --id, a row number from 1. Default: the strongest case."),
]


@dataclass(frozen=True)
class VoiceFlags:
    voice: Annotated[str | None, flag("NAME", "plain, technical, or a folder of templates.")] = None
    templates: Annotated[Path | None, flag("FOLDER", "Templates to use ahead of the voice's own.")] = None
    polish: Annotated[
        bool, typer.Option("--polish", help="Reword the moves with an LLM. No score changes.")
    ] = False


@dataclass(frozen=True)
class PlayerFlags:
    subject: Subject = None
    agent: Annotated[
        list[str] | None, flag("NAME_OR_FILE", "A player; repeat for more. See `debate list`.")
    ] = None
    seed: Annotated[int | None, flag("N", "Varies the wording and random agents, never the verdict.")] = None
    words: Annotated[
        list[str] | None,
        flag(
            "KEY=PHRASE",
            'As in "group=are women", "dti=debt ratio" or "pubrec=1=a bankruptcy".',
        ),
    ] = None

    def keys(self, voice: VoiceFlags) -> dict[str, Any]:
        wording = {"voice": voice.voice, "templates": voice.templates, "words": self.words}
        return {"subject": self.subject, "agents": self.agent, "seed": self.seed, **wording}


def _split(lists: list[str] | str | None) -> list[str] | None:
    """Names separated by commas; one that holds a comma goes in double quotes."""
    import csv

    if not lists:
        return None
    rows = csv.reader((" ".join(text.splitlines()) for text in lists), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def _sizes(text: str | None) -> list[int] | None:
    if text is None:
        return None
    sizes = _split([text])
    if not sizes or not all(size.isdecimal() and len(size) < 20 and int(size) > 0 for size in sizes):
        raise InputError(f"--k takes whole numbers from 1 up, as in --k 10,100, not {quoted(text)}.")
    return [int(size) for size in sizes]
