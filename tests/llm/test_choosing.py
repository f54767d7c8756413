import pytest
from llm_servers import REAL_MODEL, answer, completion, failure, mock_server, real_server_url

from debate.llm.choosing import choose
from debate.llm.server import Server

OPTIONS = {"why": "Ask for the reasons.", "concede": "Give up the debate."}


@pytest.mark.parametrize(
    ("reply", "choice", "warned"),
    [
        (answer("why"), "why", 0),
        (answer("none_of_these"), None, 0),
        (answer("undo"), None, 0),
        (completion("They do not concede."), None, 0),
        (completion(None, refusal="No."), None, 0),
        (failure(403), None, 1),
    ],
)
def test_only_an_offered_move_is_chosen(reply, choice, warned):
    warnings = []
    with mock_server(reply) as mock:
        assert choose(Server(url=mock.url, model="m"), "how come", OPTIONS, warnings.append) == choice
    assert len(warnings) == warned
    schema = mock.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["answer"]["enum"] == [*OPTIONS, "none_of_these"]
    assert mock.requests[0].prompt == "how come"


def test_a_real_server_takes_the_question():
    warnings = []
    choose(Server(url=real_server_url(), model=REAL_MODEL, timeout=300), "but why?", OPTIONS, warnings.append)
    assert warnings == []
