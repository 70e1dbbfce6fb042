"""The papers' learners, as scikit-learn estimators that export what the service evaluates."""
