"""Made-up applicants, and lenders whose rules are known."""

import numpy as np
import pandas as pd

FEATURES = ["sex", "income", "history", "job", "home"]


def applicants(count=600, seed=0):
    dice = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "id": [f"P{number:04}" for number in range(count)],
            "sex": dice.choice(["female", "male"], count),
            "income": dice.integers(0, 4, count),
            **{name: dice.integers(0, 2, count) for name in ("history", "job", "home")},
        }
    )
    return people.assign(repaid=(merit(people) + dice.logistic(0, 0.3, count) > 0).astype(int))


def merit(rows):
    return rows["income"] + 1.5 * rows["history"] + rows["job"] + rows["home"] - 3.6


def fair(rows):
    return (merit(rows) > 0).astype(int)


def biased(rows):
    return (merit(rows) - 1.5 * (rows["sex"] == "female") > 0).astype(int)


def shuffled(frame):
    return frame.sample(frac=1, random_state=1).iloc[:, ::-1]
