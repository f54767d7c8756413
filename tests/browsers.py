"""Chromium and Firefox behind the few calls that layout tests need, and the words on a printed page."""

import base64
import html
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

import pytest

HEIGHT = 900


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]} on the path")


class Chromium:
    def __init__(self, tab):
        self.tab, self.evaluate = tab, tab.evaluate

    def show(self, path, width):
        self.tab.set_viewport_size({"width": width, "height": HEIGHT})
        self.tab.goto(path.as_uri())

    def pdf(self):
        return self.tab.pdf(prefer_css_page_size=True)


class Firefox:
    """The stock browser, over WebDriver BiDi. Playwright needs a build of its own."""

    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(timeout=120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def show(self, path, width):
        context = self._tab["context"]
        self._ask("browsingContext.setViewport", context=context, viewport={"width": width, "height": HEIGHT})
        self._ask("browsingContext.navigate", context=context, url=path.as_uri(), wait="complete")

    def evaluate(self, function):
        expression, target = f"JSON.stringify(({function})())", {"context": self._tab["context"]}
        reply = self._ask("script.evaluate", expression=expression, target=target, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def pdf(self):
        a4 = {"width": 21, "height": 29.7}
        return base64.b64decode(
            self._ask("browsingContext.print", context=self._tab["context"], page=a4)["data"]
        )


@contextmanager
def running_firefox(profile):
    client = pytest.importorskip("websockets.sync.client")
    (profile / "user.js").write_text(
        'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);'
    )
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        [program("firefox-esr", "firefox"), *flags], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(line for line in process.stderr if "ws://" in line).split()[-1]
            with client.connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Word(NamedTuple):
    """In points, from the top left of its page."""

    left: float
    top: float
    right: float
    bottom: float
    text: str


def printed_pages(pdf):
    found = subprocess.run(
        [program("pdftotext"), "-bbox", "-", "-"], input=pdf, capture_output=True, check=True
    )
    pattern = r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>'
    return [
        [Word(*map(float, box), html.unescape(text)) for *box, text in re.findall(pattern, page)]
        for page in found.stdout.decode().split("<page ")[1:]
    ]
