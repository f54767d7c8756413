"""How often a chat understands free text, on model-labelled conversations written apart from its examples.

Run as `python benchmarks/understanding.py [--conversations FILE] [--tables FILE] [--off-topic FILE]`.

In the conversations, a line `# table: NAME` starts one about `TABLES[NAME]()` of the tables file, which
gives a frame and the keywords for `Study`. Every other line is `LABEL[|OTHER ACCEPTABLE LABEL]<TAB>text`,
where the label `off_topic` means that being unsure is right. No sentence is printed without --show, so
that the set stays unseen by whoever tunes the classifier.
"""

import argparse
import logging
import re
import runpy
import sys
from collections import Counter, defaultdict
from pathlib import Path

from debate import Study
from debate.chat.intents import ENDINGS, INTENTS
from debate.chat.language.corpus import examples

HERE = Path(__file__).parent
OFF_TOPIC = "off_topic"
OUTCOMES = ("right", "unsure", "wrong")


def conversations(path):
    """Each is a table's name and its lines, as (acceptable labels, text)."""
    found = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        labels, tab, text = line.partition("\t")
        if line.startswith("# table:"):
            found.append((line.removeprefix("# table:").strip(), []))
        elif line.strip() and not line.startswith("#"):
            if not (found and tab and set(labels.split("|")) <= {*INTENTS, OFF_TOPIC}):
                sys.exit(
                    f"Line {number} of {path} is not a known label, a tab and a sentence, under a table."
                )
            found[-1][1].append((labels.split("|"), text))
    return found


def replies(study, lines):
    """A chat that has ended is begun again."""
    chat = study.chat()
    for line in lines:
        chat = study.chat() if chat.is_over else chat
        yield chat.say(line)


def outcome(labels, reply):
    return "right" if (reply.intent or OFF_TOPIC) in labels else "wrong" if reply.intent else "unsure"


def bare(text):
    return " ".join(re.findall(r"\w+", text.lower().replace("'", "")))


def report(name, counts):
    print(f"{name:28}{counts.total():6}", *(f"{counts[each] / counts.total():7.1%}" for each in OUTCOMES))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--conversations", type=Path, default=HERE / "data" / "conversations.txt")
    parser.add_argument("--tables", type=Path, default=HERE / "chat_tables.py")
    parser.add_argument("--off-topic", type=Path, default=HERE.parents[1] / "shared/data/off_topic.txt")
    parser.add_argument("--show", action="store_true", help="print the conversations' lines that were missed")
    options = parser.parse_args()
    logging.getLogger("debate").setLevel(logging.ERROR)
    tables, studies, results = runpy.run_path(str(options.tables))["TABLES"], {}, []
    for name, lines in conversations(options.conversations):
        if name not in studies:
            frame, keywords = tables[name]()
            studies[name] = Study(frame, **keywords)
        said = replies(studies[name], [text for _, text in lines])
        results += [(name, *line, reply) for line, reply in zip(lines, said, strict=True)]

    taught = {bare(text) for _, text in examples()}
    by_table, by_label, untaught, strict = defaultdict(Counter), defaultdict(Counter), Counter(), Counter()
    for name, labels, text, reply in results:
        untaught[outcome(labels, reply)] += bare(text) not in taught
        strict[outcome(labels[:1], reply)] += 1
        by_table[name][outcome(labels, reply)] += 1
        by_label[labels[0]][outcome(labels, reply)] += 1
        if options.show and outcome(labels, reply) != "right":
            print(f"{labels[0]} read as {reply.intent or reply.choices}: {text}")
    print(f"{'':28}{'lines':>6}", *(f"{each:>7}" for each in OUTCOMES))
    report("All", sum(by_table.values(), Counter()))
    report("Not among the examples", untaught)
    report("By the first label alone", strict)
    for name, counts in (*by_table.items(), *sorted(by_label.items())):
        report(name, counts)

    offered = [
        {*labels} & {*reply.choices} for _, labels, _, reply in results if outcome(labels, reply) == "unsure"
    ]
    endings = sum(reply.intent in ENDINGS and reply.intent not in labels for _, labels, _, reply in results)
    print(f"\nWhen unsure, it offered a right intent {sum(map(bool, offered))} times of {len(offered)}.")
    print(f"Wrongly read as concede or quit: {endings}.")
    if not options.off_topic.exists():
        return print(f"{options.off_topic} is missing, so off-topic lines were not measured.")
    lines = options.off_topic.read_text(encoding="utf-8").splitlines()
    intents = Counter(reply.intent for study in studies.values() for reply in replies(study, lines))
    moves = intents.total() - intents[None] - intents["small_talk"]
    return print(
        f"Of {len(lines)} off-topic lines, said about each table, {moves / intents.total():.1%} were "
        f"taken for a move and {intents['small_talk'] / intents.total():.1%} for small talk."
    )


if __name__ == "__main__":
    main()
