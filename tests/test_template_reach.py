"""Everything that a template can get hold of, found by watching real renderings."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from types import BuiltinMethodType, FunctionType

import jinja2
import numpy as np
import pandas as pd
import pytest
from cases import command, lending

from debate.llm.classifier import LLMClassifier
from debate.llm.server import Server
from debate.support import bundled, metering, sandbox
from debate.support.plain import FUNCTIONS, Data, plain

SCALARS = (str, int, float, bool, type(None))
CONTAINERS = (list, tuple, dict)
JINJA_GLOBALS = {"cycler", "dict", "joiner", "namespace", "range"}
CHAT = ["/why", "/why", "/why", "/score", "/neighbours", "/try 20", "what if debts = 3", "/undo", "/concede"]


def attributes(value, environment):
    with metering.budget():
        found = {name: environment.getattr(value, name) for name in dir(value) if not name.startswith("__")}
    return {name: each for name, each in found.items() if not isinstance(each, jinja2.Undefined)}


def strays(value, path, environment, seen):
    """The paths to whatever is not plain data, a method of plain data or a listed function."""
    kind = type(value)
    if (key := kind if kind in SCALARS else id(value)) in seen:
        return
    seen[key] = value
    if kind is FunctionType and value.__qualname__.startswith("plain."):
        name = value.__closure__[0].cell_contents.__name__
        if not any(listed.split(".")[-1] == name for listed in FUNCTIONS):
            yield path
    elif kind not in (*SCALARS, *CONTAINERS, Data):
        yield path
        return
    for name, each in attributes(value, environment).items():
        built_in = isinstance(each, BuiltinMethodType) or name in ("format", "format_map")
        if not (built_in and kind in (*SCALARS, *CONTAINERS)):
            yield from strays(each, f"{path}.{name}", environment, seen)
    if kind in CONTAINERS:
        for each in [*value, *value.values()] if kind is dict else value:
            yield from strays(each, f"{path}[]", environment, seen)


def test_nothing_but_plain_data_and_the_listed_functions_can_be_reached(monkeypatch):
    watched, generate = {}, jinja2.Template.generate

    def watching(template, variables):
        watched[template.name, *variables] = (template, variables)
        return generate(template, variables)

    monkeypatch.setattr(jinja2.Template, "generate", watching)
    assert command("run", "planted-bias").code == 0
    assert command("chat", "planted-bias", typed="\n".join(CHAT)).code == 0
    server = Server(url="http://127.0.0.1:9/v1", model="unused")
    classifier = LLMClassifier(server, prompt="{{ row }}", answers=["yes", "no"], notify=print)
    classifier._prompts(lending(3).assign(day=pd.Timestamp("2020-01-01"), home=Path("a"), raw=b"a"))

    assert {"claim.j2", "verdict.j2", "chat-why.j2", "The prompt"} <= {name for name, *_ in watched}
    seen = {}
    for template, variables in watched.values():
        environment = template.environment
        if not environment.sandboxed:  # The layout of a report, which no user can replace.
            assert Path(template.filename).is_relative_to(bundled.folder("templates"))
            continue
        assert not list(strays(variables, template.name, environment, seen))
        assert set(template.globals) == JINJA_GLOBALS
        assert not any(attributes(each, environment) for each in template.globals.values())


@dataclass
class Mixed:
    count: object
    home: Path
    frame: pd.DataFrame
    action: object

    @property
    def doubled(self):
        return Mixed(self.count * 2, self.home, self.frame, self.action)

    def save(self): ...


def test_only_the_plain_parts_of_an_object_are_copied():
    live, environment = Mixed(np.int64(2), Path("a"), lending(2), print), sandbox.environment()
    assert vars(plain(live)) == {"count": 2, "doubled": Data(count=4)}
    assert not list(strays(plain(live), "x", environment, {}))
    assert list(strays({"live": live}, "x", environment, {})) == ["x[]"]
    with pytest.raises(TypeError):
        plain([print])


@pytest.mark.parametrize("call", ["parse_raw(TEXT, proto='pickle', allow_pickle=true)", "parse_file(TEXT)"])
def test_a_scenario_cannot_call_a_models_inherited_methods(tmp_path, call):
    lending().to_csv(tmp_path / "t.csv", index=False)
    text = repr(pickle.dumps({}, protocol=0).decode())
    (tmp_path / "s.toml").write_text(
        "data = 't.csv'\nfavourable = 'approved=yes'\ngroup = 'sex=female'\nid = 'name'\nsubject = 'P0'\n"
        f"[templates]\nclaim = '''{{{{ words.{call.replace('TEXT', text)} }}}}'''\n"
    )
    run = command("run", tmp_path / "s.toml")
    assert run.code == 2
    assert "Unknown attribute 'parse_" in run.err
