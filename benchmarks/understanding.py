"""How often free text is understood, on model-labelled sentences written apart from the examples.

Run as `python benchmarks/understanding.py [FILE]`. FILE has lines of `intent<TAB>text`, with the intent
`none` for off-topic text. No sentence is printed, so that the set stays unseen by whoever tunes the matcher.
"""

import re
import sys
import time
from pathlib import Path
from statistics import median

from debate.chat.intents import COMMON, INTENTS
from debate.chat.language.corpus import examples
from debate.chat.language.understanding import Understanding, understand

HELD_OUT = Path(__file__).parent / "data" / "chat_held_out.txt"

Result = tuple[str | None, str, Understanding]


def labelled(path: Path) -> list[tuple[str | None, str]]:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    rows = [line.split("\t", 1) for line in lines if not line.startswith("#")]
    if strange := sum(len(row) != 2 or row[0] not in (*INTENTS, "none") for row in rows):
        sys.exit(f"{strange} lines of {path} are not an intent, a tab and a sentence.")
    return [(None if intent == "none" else intent, text) for intent, text in rows]


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower().replace("'", "")))


def report(name: str, results: list[Result]) -> None:
    """No intent is right for off-topic text, and unsure for any other."""
    if not results:
        return
    right = sum(got.intent == wanted for wanted, _, got in results)
    wrong = sum(got.intent not in (wanted, None) for wanted, _, got in results)
    shares = (count / len(results) for count in (right, len(results) - right - wrong, wrong))
    print(f"{name:28}{len(results):6}", *(f"{share:7.1%}" for share in shares))


def main() -> None:
    rows = labelled(Path(sys.argv[1]) if len(sys.argv) > 1 else HELD_OUT)
    results: list[Result] = []
    seconds = []
    for wanted, text in rows:
        start = time.perf_counter()
        results.append((wanted, text, understand(text)))
        seconds.append(time.perf_counter() - start)

    seen = {words(text) for _, text in examples()}
    print(f"{'':28}{'lines':>6}   right  unsure   wrong")
    report("overall", results)
    report("the fifteen common intents", [result for result in results if result[0] in COMMON])
    report("the other intents", [result for result in results if result[0] not in (*COMMON, None)])
    report("off topic", [result for result in results if result[0] is None])
    report("not also an example", [result for result in results if words(result[1]) not in seen])
    print()
    for intent in INTENTS:
        report(intent, [result for result in results if result[0] == intent])

    menus = [wanted in got.suggestions for wanted, _, got in results if wanted and got.intent is None]
    endings = sum(got.intent in ("concede", "quit") and got.intent != wanted for wanted, _, got in results)
    print(f"\nWhen unsure, the menu held the right intent {sum(menus)} times of {len(menus)}.")
    print(f"Wrongly read as concede or quit: {endings}.")
    print(f"First call {seconds[0]:.2f} s; median call {median(seconds) * 1000:.2f} ms.")


if __name__ == "__main__":
    main()
