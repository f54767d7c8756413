"""Fit the classifier. Run this after changing the examples, the word lists or the features:

python -m debate.chat.language.training
"""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from debate.chat.language.classifier import STEP, WEIGHTS, Classifier
from debate.chat.language.clauses import clauses
from debate.chat.language.corpus import examples
from debate.chat.language.features import features


def fitted(labelled: Sequence[tuple[str, str]]) -> Classifier:
    counts = Counter(name for _, text in labelled for name in features(clauses(text)))
    names = sorted(name for name, count in counts.items() if count > 1)
    rarity = 1 + np.log(len(labelled) / np.array([counts[name] for name in names], dtype=np.float32))
    blank = Classifier(np.array([]), np.array(names), rarity, np.array([]))
    rows, values = zip(*(blank.vector(text, text) for _, text in labelled), strict=True)
    lines = csr_matrix((np.concatenate(values), np.concatenate(rows), np.cumsum([0, *map(len, rows)])))
    model = LinearSVC(C=0.5, fit_intercept=False, dual=True, tol=0.05, random_state=0)
    model.fit(lines, [label for label, _ in labelled])
    return Classifier(model.classes_, blank.names, rarity, np.rint(model.coef_.T / STEP).astype(np.int16))


def fingerprint() -> str:
    """Changes with any example, and with the features of a sample of them."""
    sample = [sorted(features(clauses(text)).items()) for _, text in examples()[::20]]
    return hashlib.sha256(repr((examples(), sample)).encode()).hexdigest()


if __name__ == "__main__":
    np.savez_compressed(WEIGHTS, fingerprint=fingerprint(), **vars(fitted(examples())))
