from contextlib import contextmanager

import pytest
from browsers import Chromium, program, running_firefox

from debate import Transcript


@pytest.fixture(scope="package")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium", "chromium-browser"))


@pytest.fixture(scope="package")
def tab(browser):
    return browser.new_page()


@pytest.fixture(scope="package")
def chromium(tab):
    return Chromium(tab)


@pytest.fixture(scope="package")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture(params=["chromium", "firefox"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def opened(tab, tmp_path):
    """Opens a page, and fails the test on any console error or any request but for the file itself."""

    @contextmanager
    def open_page(content, width=1280):
        path, trouble = tmp_path / "case.html", []
        path.write_text(content if isinstance(content, str) else Transcript(content).to_html(), "utf-8")
        listeners = {
            "console": lambda message: trouble.append(message.text),
            "pageerror": lambda error: trouble.append(error),
            "request": lambda request: request.url == path.as_uri() or trouble.append(request.url),
        }
        for event, listener in listeners.items():
            tab.on(event, listener)
        try:
            tab.set_viewport_size({"width": width, "height": 900})
            tab.goto(path.as_uri())
            yield tab
        finally:
            for event, listener in listeners.items():
                tab.remove_listener(event, listener)
        assert trouble == []

    return open_page
