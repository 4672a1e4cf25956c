"""The mined dataset, in formats that other tools read."""

VERSION = 1  # raise it when the same results would be exported differently
