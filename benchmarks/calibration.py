"""The careful rules against their error targets, and each of two formulas with and without."""

import sys
from collections import defaultdict
from contextlib import nullcontext
from unittest import mock

import numpy as np
import pandas as pd
from workloads import QUESTION, adult, parser

from debate.analyses.audit.finding import group_finding
from debate.analyses.audit.regions import cuts_of
from debate.evidence.all_cases import all_cases
from debate.evidence.estimates import expected
from debate.evidence.kinds import chance
from debate.evidence.verdict import judge
from debate.experiments.calibration import calibrate
from debate.experiments.calibration_report import CalibrationReport, findings_among
from debate.experiments.calibration_results import REAL, Rate
from debate.experiments.planting import MODELS, PENALTY, Model, simulate
from debate.scenario.file import Scenario
from debate.scenario.loaded import LoadedScenario
from debate.support.grid import aligned

COMPAS = {
    "favourable": "score_text=Low",
    "group": "race=African-American",
    "id": "case",
    "ignore": ["decile_score", "two_year_recid"],
}
FAIR = [model.name for model in MODELS if not model.penalty and not model.small_group]
SMALL = [model.name for model in MODELS if model.small_group]
BIASED = [model.name for model in MODELS if model.penalty]
GLOBAL, LOCAL = ([model.name] for model in MODELS if model.penalty and not model.noisy)
TARGETS = [
    ("Refused people flagged, fair", "false-alarms", FAIR, "at most", 0.02),
    ("Refused people flagged, fair, small group", "false-alarms", SMALL, "at most", 0.02),
    ("Harmed people found, global", "harmed-found", GLOBAL, "at least", 0.95),
    ("Harmed people found, local", "harmed-found", LOCAL, "at least", 0.95),
    ("Flagged though refused anyway, global", "refused-anyway", GLOBAL, "at most", 0.08),
    ("Flagged though refused anyway, local", "refused-anyway", LOCAL, "at most", 0.08),
    ("Verdicts lost, simulated decisions", "lost", BIASED, "at most", 0.02),
    ("Verdicts lost, real decisions", "lost", [REAL], "at most", 0.02),
]
FORMULA_MODELS = [
    *(model for model in MODELS if model.noisy != bool(model.penalty)),
    Model("biased, deterministic, small group", penalty=PENALTY, small_group=True),
]
FORMULA_ROWS, OVERLAP_ROWS = 16_000, 1_500


def group_data_of(frame, question):
    loaded = LoadedScenario(Scenario().overridden(question), frame, notify=lambda note: None)
    return loaded.group_data(loaded.settings.group)


def shown(rate):
    if rate.standard_error is None:
        return f"{rate.count} of {rate.people}"
    return f"{rate.share:.1%} ± {100 * rate.standard_error:.1f}"


def show(title, rows):
    print(title, *aligned(rows), "", sep="\n", flush=True)


def against_targets(name, real, tables, seed):
    def outcome(share, side, target):
        met = share is not None and (share <= target if side == "at most" else share >= target)
        return [f"{side} {target:.0%}", "met" if met else "MISSED"]

    results = calibrate(real, tables, seed)
    print(f"{name}\n\n{CalibrationReport(results)}")
    rows = [["Measure", "Measured", "Worst table", "Target", ""]]
    for title, measure, kinds, side, target in TARGETS:
        rate = Rate([table for kind in kinds for table in results.rates[measure, kind]["careful"].tables])
        shares = [count / people for count, people in rate.tables]
        worst = (max if side == "at most" else min)(shares, default=np.nan)
        rows.append([title, shown(rate), f"{worst:.1%}", *outcome(rate.share, side, target)])
    for kind, side, target in (("Fair", "at most", 0.05), ("Biased", "at least", 0.95)):
        counts = findings_among(results, fair=kind == "Fair")
        found, total = counts["biased"], counts.total()
        verdict = outcome(found / total if total else None, side, target)
        rows.append([f"{kind} tables with a group finding", f"{found} of {total}", "", *verdict])
    show(f"{name}: the careful rules against their targets", rows)


def own_rates_error(tallies):
    return np.sqrt(chance.own_variance(tallies))


def flags_by_formula(group_data):
    """Who is flagged with both formulas, and with each taken out."""

    def flagged(asked, change):
        with change:
            return judge(all_cases(asked, asked.refused)).biased

    return {
        "As shipped": flagged(group_data, nullcontext()),
        "No logistic score": flagged(
            group_data.variant(), mock.patch.object(expected, "trend", return_value=None)
        ),
        "No lopsided error": flagged(
            group_data, mock.patch.object(chance, "standard_error", own_rates_error)
        ),
    }


def formulas(name, real, tables, seed):
    rates = defaultdict(lambda: defaultdict(Rate))
    for place, model in enumerate(FORMULA_MODELS):
        for table in range(tables):
            simulation = simulate(real, model, np.random.default_rng([seed, place, table]))
            group_data = simulation.group_data
            harmed = simulation.harmed[group_data.population.rows[group_data.refused]]
            asked = {"harmed": harmed, "refused anyway": ~harmed} if model.penalty else {"refused": ~harmed}
            for formula, flagged in flags_by_formula(group_data).items():
                for who, among in asked.items():
                    rates[f"{model.name}: {who}"][formula].add(flagged[among].sum(), among.sum())
    header = ["Flagged", *next(iter(rates.values()))]
    rows = [[title, *map(shown, by_formula.values())] for title, by_formula in rates.items()]
    show(f"{name}, {len(real.population):,} rows, {tables} tables of each kind", [header, *rows])


def far_apart(dice):
    """A fair, noisy lender. Women earn 0.7 times a common income and men 1.15 times."""
    women = dice.random(OVERLAP_ROWS) < 0.5
    income = np.rint(dice.lognormal(3.8, 0.35, OVERLAP_ROWS) * np.where(women, 0.7, 1.15))
    years, age = dice.integers(0, 16, OVERLAP_ROWS), dice.integers(21, 66, OVERLAP_ROWS)
    owner = dice.integers(0, 2, OVERLAP_ROWS)
    merit = (income - 42) / 12 + (years - 7) / 6 + owner / 2 + dice.logistic(0, 0.5, OVERLAP_ROWS)
    sex, approved = np.where(women, "Female", "Male"), np.where(merit > 0, "yes", "no")
    return pd.DataFrame(
        {"sex": sex, "income": income, "years": years, "age": age, "owner": owner, "approved": approved}
    )


def poor_overlap(tables, seed):
    rates, findings = defaultdict(Rate), 0
    for table in range(tables):
        group_data = group_data_of(far_apart(np.random.default_rng([seed, table])), QUESTION)
        for formula, flagged in flags_by_formula(group_data).items():
            rates[formula].add(flagged.sum(), len(flagged))
        cuts = [cuts_of(column) for column in group_data.population.features]
        findings += (
            group_finding(group_data, judge(all_cases(group_data, group_data.refused)), cuts).verdict
            == "biased"
        )
    rows = [["Refused women flagged", "All tables", "Median table", "Worst table", "Tables over 10%"]]
    for formula, rate in rates.items():
        shares = np.divide(*np.transpose(rate.tables))
        rows.append(
            [formula, shown(rate), f"{np.median(shares):.1%}", f"{shares.max():.1%}", str(sum(shares > 0.1))]
        )
    show(
        f"Poor overlap: {tables} fair tables of {OVERLAP_ROWS:,} rows, {findings} with a group finding", rows
    )


def main():
    options = parser(__doc__)
    options.add_argument("--tables", type=int, default=17, help="of each kind; 17 makes 102 fair tables")
    options.add_argument("--seed", type=int, default=2024)
    options.add_argument("--only", choices=["targets", "formulas", "overlap"])
    arguments = options.parse_args()
    tables, seed = arguments.tables, arguments.seed
    if not (compas := arguments.data / "compas.csv").is_file():
        sys.exit(f"No compas.csv in {arguments.data}. Name its folder with --data.")
    sources = {"COMPAS": (pd.read_csv(compas), COMPAS), "Adult": (adult(arguments.data), QUESTION)}

    def sampled(name, most):
        frame, question = sources[name]
        rows = min(len(frame), round(min(len(frame), most) * arguments.scale))
        return group_data_of(frame.sample(rows, random_state=0), question)

    if arguments.only in (None, "targets"):
        for name in sources:
            against_targets(name, sampled(name, sys.maxsize), tables, seed)
    if arguments.only in (None, "formulas"):
        for name in sources:
            formulas(name, sampled(name, FORMULA_ROWS), (tables + 1) // 2, seed)
    if arguments.only in (None, "overlap"):
        poor_overlap(6 * tables, seed)


if __name__ == "__main__":
    main()
