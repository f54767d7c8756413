"""How long a user waits: for `debate run compas`, and for a reply in a chat on the same table."""

import subprocess
import sys
import time
from statistics import median

from debate.chat.conversation import Conversation
from debate.scenario.file import load_scenario
from debate.scenario.loaded import LoadedScenario

RUNS = 9
COMMANDS = {
    "import pandas and sklearn.ensemble": ["-c", "import pandas, sklearn.ensemble"],
    "debate run compas": ["-m", "debate", "run", "compas"],
    "debate --help": ["-m", "debate", "--help"],
}
LINES = [
    "but some of them are African-American and were rated Low",
    "could that be luck?",
    "the two sides aren't alike",
    "too few people",
    "/present",
    *["why?"] * 4,
    "try the 400 closest",
    "only felonies",
    "show me the neighbours",
    "what's the score",
    "undo",
    "purple elephants",
    "/pass",
]
REFITTING = ["what if they had 2 priors", "ignore age", "compare with Caucasians only"]


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def start_up():
    """The commands take turns, so that they share whatever else the machine is doing."""
    times = {name: [] for name in COMMANDS}
    for _ in range(RUNS):
        for name, words in COMMANDS.items():
            times[name].append(
                seconds(subprocess.run, [sys.executable, *words], stdout=subprocess.DEVNULL, check=True)
            )
    floor = median(next(iter(times.values())))
    for name, taken in times.items():
        print(f"{name:40}{median(taken):6.2f} s {median(taken) / floor:6.2f} times the imports")


def replies():
    """Each run loads the scenario again, so that no reply is helped by an earlier run's fits."""
    runs = []
    for _ in range(RUNS):
        conversation = Conversation(LoadedScenario(load_scenario("compas"), notify=print), "opponent")
        conversation.open()
        runs.append([seconds(conversation.hear, line) for line in LINES + REFITTING])
    for line, taken in zip(LINES + REFITTING, zip(*runs, strict=True), strict=True):
        refits = " (refits the model)" if line in REFITTING else ""
        print(f"{line + refits:60}{median(taken) * 1000:6.0f} ms, at worst {max(taken) * 1000:4.0f}")


if __name__ == "__main__":
    start_up()
    print()
    replies()
