"""The default method: three zero-shot signals and the dev frequencies, joined by logistic regression."""

VERSION = 1  # raise it when a signal or a feature changes, and fit the shipped coefficients again
