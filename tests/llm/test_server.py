"""Where requests go and what they carry. Addresses other than the mock's are only ever parsed."""

from base64 import b64encode

import pytest
from llm_servers import completion, failure, mock_server

from debate.llm.client import ServerFault, ask, message
from debate.llm.server import Server
from debate.support.errors import InputError
from debate.support.schema import validated


def greet(**settings):
    ask(Server(model="m", **settings), [{"messages": [message("user", "Hello")]}], lambda *_: None)


def test_the_address_is_the_flag_then_the_environment_then_openai(monkeypatch):
    assert Server(model="m").address == "https://api.openai.com/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", "http://llm.example/v1/")
    assert Server(model="m").address == "http://llm.example/v1"
    pasted = Server(model="m", url=" http://other.example/v1/chat/completions ")
    assert pasted.address == "http://other.example/v1"


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://api.openai.com/v1", True),
        ("https://EU.api.openai.com:443/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com:8443/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://llm.example/api.openai.com", False),
    ],
)
def test_openais_key_is_for_openai_alone(monkeypatch, url, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\n")
    expected = "Bearer sk-secret" if sent else None
    assert Server(model="m", url=url).authorisation() == expected
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert Server(model="m").authorisation() == expected


def test_another_server_is_sent_only_the_key_that_is_named(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret\nAuthorization: Bearer secret")
    monkeypatch.setenv("MY_KEY", "mine")
    with mock_server(completion("Hi")) as mock:
        monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
        for key_env in (None, "MY_KEY", "OPENAI_API_KEY"):
            greet(key_env=key_env)
    keys = [request.headers.pop("authorization", None) for request in mock.requests]
    assert keys == [None, "Bearer mine", "Bearer secret"]
    assert "secret" not in repr(mock.requests)


def test_credentials_in_the_url_are_used_and_never_shown():
    with mock_server(failure(400, "No user ada with pass@word or t0ken\x1b[2J")) as mock:
        url = mock.url.replace("//", "//ada:pass%40word@") + "?key=t0ken"
        with pytest.raises(ServerFault, match="HTTP 400: No user") as caught:
            greet(url=url)
    assert mock.requests[0].headers["authorization"] == f"Basic {b64encode(b'ada:pass@word').decode()}"
    assert mock.requests[0].path == "/v1/chat/completions?key=t0ken"
    shown = str(caught.value) + repr(Server(model="m", url=url))
    assert not any(secret in shown for secret in ("ada", "word", "t0ken", "\x1b"))


def test_a_redirect_is_not_followed():
    with (
        mock_server() as elsewhere,
        mock_server(failure(307, headers={"Location": elsewhere.url})) as mock,
        pytest.raises(ServerFault, match="HTTP 307"),
    ):
        greet(url=mock.url)
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"url": "localhost:8080"}, "url.. must be an address"),
        ({"url": ""}, "url.. must be an address"),
        ({"url": "ftp://ada:secret@llm.example"}, "url.. must be an address"),
        ({"url": "http://ada:secret/x@llm.example"}, "url.. must be an address"),
        ({"url": "http://ada:12/secret@llm.example"}, "url.. must be an address"),
        ({"model": " "}, "llm..model"),
        ({"key_env": "sk-secret"}, "not the key itself"),
        ({"timeout": 0}, "timeout"),
    ],
)
def test_bad_settings_name_the_cause_and_no_secret(settings, cause):
    with pytest.raises(InputError, match=cause) as caught:
        validated(Server, {"model": "m"} | settings)
    assert "secret" not in str(caught.value) + str(caught.value.__cause__)


def test_a_key_that_is_needed_must_be_set(monkeypatch):
    with pytest.raises(InputError, match="OPENAI_API_KEY is not set"):
        Server(model="m").authorisation()
    with pytest.raises(InputError, match=r"key_env.. is not set"):
        Server(model="m", key_env="NO_SUCH_KEY").authorisation()
    monkeypatch.setenv("OPENAI_API_KEY", "“sk-curly”")
    with pytest.raises(InputError, match="characters that no key has"):
        Server(model="m").authorisation()
