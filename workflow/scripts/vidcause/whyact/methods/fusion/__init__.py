"""Fusion, whose class is in method.py."""

FEATURES_VERSION = 1  # raise it when a feature changes its meaning, which outdates every file of coefficients
