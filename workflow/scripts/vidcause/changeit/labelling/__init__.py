"""Annotating a sample of each category's videos in Label Studio (section 4 and appendix C of the paper)."""

VERSION = 1  # raise it when the same videos would give other tasks, or the same export other labels
