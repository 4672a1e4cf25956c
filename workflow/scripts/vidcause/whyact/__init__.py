"""Why someone acted: "WhyAct" (Ignat et al., 2021)."""

OBJECTS_VERSION = 1  # of objects.py
