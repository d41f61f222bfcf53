"""The paper's eight classifiers, from scikit-learn."""

import warnings
from typing import Any

import numpy as np

from ontoweld.baselines.jurisch.plan import Budget
from ontoweld.ontology.arrays import Flags, Values


def classify(name: str, features: Values, labels: Flags, tested: Values, budget: Budget) -> Values:
    """A score for each of `tested`, which is positive where the classifier says `needs change`."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(features)
    features, tested = scaler.transform(features), scaler.transform(tested)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = _classifier(name, len(labels), budget).fit(features, labels)
    if name == "nb":  # its probabilities round to 0 and 1, which would lose the ranking
        return np.asarray(np.diff(model.predict_joint_log_proba(tested))[:, 0])
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(tested))
    return np.asarray(model.predict_proba(tested)[:, 1] - 0.5)


def _classifier(name: str, rows: int, budget: Budget) -> Any:
    from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree

    seed = budget.seed
    return {
        "lr": linear_model.LogisticRegression(),
        "nb": naive_bayes.GaussianNB(),
        "knn": neighbors.KNeighborsClassifier(min(5, rows)),
        "cart": tree.DecisionTreeClassifier(random_state=seed),
        "rf": ensemble.RandomForestClassifier(budget.trees, random_state=seed),
        "svm-rbf": svm.SVC(),
        "svm-linear": svm.LinearSVC(random_state=seed),
        "mlp": neural_network.MLPClassifier(max_iter=budget.mlp_epochs, random_state=seed),
    }[name]
