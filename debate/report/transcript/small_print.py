"""The small print that closes a case file: settings, the rows that were left out, and limits."""

from debate.evidence.rules import rules_named
from debate.report.transcript.labels import fraction
from debate.report.transcript.own_words import own_words
from debate.report.transcript.record import HUMAN, Record
from debate.support.phrasing import counted, listed


def settings_rows(record: Record) -> dict[str, str]:
    settings, rules = record.settings, record.settings.rules
    standard = dict(rules_named(rules.name))
    adjusted = [
        f"{key} = {' '.join(map(str, value)) if isinstance(value, tuple) else value}"
        for key, value in rules
        if value != standard[key]
    ]
    rows = {
        "Favourable decision": str(settings.favourable),
        "Group": settings.group_name,
        "Compared with": settings.reference_name or "everyone else",
        "Own words": own_words(record),
        "Similarity measured on": ", ".join(settings.features or ()) or "nothing",
        "Weights": ", ".join(f"{name} × {weight}" for name, weight in settings.weights.items()),
        "Bins": "; ".join(
            f"{name} at {listed(f'{x:g}' for x in cuts)}" for name, cuts in settings.bins.items()
        ),
        "Sizes asked for": listed(f"{each.k:,}" for each in settings.docket if each.k),
        "Rules": rules.name + (f", adjusted: {', '.join(adjusted)}" if adjusted else ""),
        "Semantics": f"{rules.semantics}; bias needs a strength above {round(rules.threshold, 6):g}",
        "Speakers": listed(
            each.name if each.name == HUMAN else f"{each.name} (strategy: {each.strategy})"
            for each in record.agents
        ),
        "Seed": str(record.seed),
        "Made by": f"bias-debate {record.product_version} with scikit-learn {record.scikit_learn_version}",
        "Data hash (SHA-256)": record.data.sha256,
    }
    return {name: value for name, value in rows.items() if value}


def data_rows(record: Record) -> dict[str, str]:
    data, excluded = record.data, record.data.excluded
    return {
        "Rows used": f"{data.group.count + data.others.count:,}",
        "Favourable in the whole group": fraction(data.group),
        "Favourable among all the others": fraction(data.others) if data.others.count else "no one",
        "Left out: decision unknown": f"{excluded.unknown_decision:,}",
        "Left out: group unknown": f"{excluded.unknown_group:,}",
        "Left out: outside the comparison": f"{excluded.outside_reference:,}",
    }


def term_rows(record: Record) -> dict[str, str]:
    """The words that a reader with no background will not know, as this debate uses them."""
    rules, words = record.settings.rules, record.words
    threshold = f"{round(rules.threshold, 6):g}"
    marginal = f", and below {rules.marginal_below:g} it is marginal" if rules.marginal_below else ""
    rows = {
        "The group, the others": f"Those who {words.group}, and those who {words.others}.",
        "Rate, gap": f"A rate is the share who {words.favourable}. The gap is the others’ rate less the "
        "group’s, in percentage points.",
        "Strength, score": "How well an argument stands up, from 0 to 1. The score is the strength of the "
        f"claim. With every argument heard, a score above {threshold} is evidence of bias{marginal}. It "
        "is not a probability.",
        "Careful rules": "The default. A gap counts only as far as neither chance nor other differences "
        "between the two sides account for it.",
        "Paper rules": "Those of the research paper that introduced these debates. They compare the two "
        "rates, and allow neither for chance nor for the differences that remain.",
    }
    if any(found.explored for found in record.neighbourhoods):
        rows["Docket, explored"] = (
            "The docket is the sets of people that were fixed in advance, and it alone gives the verdict. "
            "A set chosen during the debate is explored: it moves only the running score."
        )
    return rows


def limit_lines(record: Record) -> list[str]:
    lines = [
        record.caveat,
        "It is about people like one person. It is not a finding about the whole group.",
        "Similarity rests on the listed columns alone. A fair reason that is missing from them can look "
        "like bias, and a column that stands in for the group can hide it.",
        "A strength adds up overlapping sets of people. It is not a probability or a number of points.",
    ]
    if record.verdict == "not-shown" and record.profile.has_case:
        lines.insert(1, "“Bias not shown” is not proof of fairness: a small bias could have gone unseen.")
    if record.verdict == "biased" and record.profile.giveaways:
        columns = listed(map(record.words.column, record.profile.giveaways))
        lines.append(f"The decision can be read off {columns} alone, which may hide part of the gap.")
    if record.explored:
        lines.append("Explored evidence was chosen during the debate. It moves the score, never the verdict.")
    if polished := sum(step.polished for step in record.moves):
        lines.append(
            f"A language model reworded {counted(polished, 'move')}, marked “polished”. No score changed."
        )
    return lines
