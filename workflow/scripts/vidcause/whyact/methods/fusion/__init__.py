"""Fusion, whose class is in method.py."""

VERSION = 1  # raise it when a signal or a feature changes, and fit the shipped coefficients again
