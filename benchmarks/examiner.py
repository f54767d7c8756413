"""What an examiner would run instead of an audit: fairlearn's rates and statsmodels' logit.

Usage: examiner.py TABLE.csv COLUMN..., where the decision is approved=yes and the columns are protected.
"""

import sys

import pandas as pd
import statsmodels.formula.api as models
from fairlearn.metrics import MetricFrame, count, selection_rate

file, *protected = sys.argv[1:]
frame = pd.read_csv(file)
favoured = (frame.pop("approved") == "yes").astype(int)
metrics = {"people": count, "rate": selection_rate}
rates = MetricFrame(metrics=metrics, y_true=favoured, y_pred=favoured, sensitive_features=frame[protected])
print(rates.by_group, rates.ratio())
print(
    models.logit(f"favoured ~ {' + '.join(frame)}", frame.assign(favoured=favoured)).fit(disp=False).summary()
)
