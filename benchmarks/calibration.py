"""The careful rules against their error targets, and each of two formulas with and without."""

import sys

import numpy as np
import pandas as pd
from workloads import QUESTION, adult, parser

from debate.experiments.calibration import calibrate
from debate.experiments.calibration_report import CalibrationReport, findings_among
from debate.experiments.calibration_results import REAL, Rate
from debate.experiments.planting import MODELS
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


if __name__ == "__main__":
    main()
