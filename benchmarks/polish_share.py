"""The share of a model's rewordings that pass the guard, on lines that played no part in choosing the prompt.

python benchmarks/polish_share.py URL MODEL
"""

import argparse
import time

from debate.llm.polish import Polisher, Sentence
from debate.llm.server import Server

GUARDED = ["single", "married", "over 60", "hired", "turned down", "balance", "tenure"]
LINES = """\
People like row 318 are turned down more often when they are single.
Take the 100 most similar people (tenure 2 to 11). Of the 61 who are married, 47 (77%) were hired.
But some of the 100 are single and were hired too: 20 of 39 (51%).
With 39 people against 61, 15 points of the 26 could be chance.
That still leaves about 11 points.
Look further out, at the 400 most similar people (tenure 0 to 19). Of the 233 who are married, 170 were hired.
What about the other side? None of the 12 who are over 60 were hired.
The two sides aren't alike: on balance, the group averages 840 against 1,310.
Such differences account for 5 points of the 17.
Another 4 points could be chance.
Even then, the objections fall short of the gap by about 8 points.
We have not heard about the neighbourhood of 25 people. Show it.
Very well. Take the 25 most similar people. Of the 14 who are single, 9 (64%) were hired.
Yes, but it is still 51% against 77%: a gap of 26 points.
And 5 people are too few to go on; the rules ask for 10.
Fair enough: on their own, these people settle nothing.
It is nearly all one side: only 2 of the 30 are over 60.
Then it shows nothing: a comparison takes two sides.
With 14 people against 11, luck could easily account for 27 points. That covers what is left.
Were those people hand-picked?
Are there enough of both sides among them?
Are 25 people enough to go on?
Treated as the others are, someone with the same features has a chance of 12%.
I accept that. I can't rest my case on these people.
Again, this isn't like for like. Differences of that kind explain the whole gap of 9 points.
Off the docket, take the 15 closest people with tenure 3. Of the 6 who are single, 2 (33%) were hired.
Set my last one aside, and take the 40 most similar people.
With everything on the table, the score moves from 0.21 to 0.09.
Evidence of bias, strength 0.09. So little is left that a few different rows could change the verdict.
There is a gap, but it runs the other way in another neighbourhood.
""".splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("model")
    server = Server(**vars(parser.parse_args()), timeout=300)
    polisher = Polisher(server, guarded=GUARDED, warn=print)
    start = time.perf_counter()
    texts = polisher.polish([Sentence("Agent", line) for line in LINES])
    seconds = (time.perf_counter() - start) / len(LINES)
    for line, text in zip(LINES, texts, strict=True):
        print(f"polished  {text}" if text else f"kept      {line}")
    print(f"{polisher.accepted} of {len(LINES)} accepted, {seconds:.1f} s a line")


if __name__ == "__main__":
    main()
