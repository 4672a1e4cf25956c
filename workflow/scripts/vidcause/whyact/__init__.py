"""Why someone acted: "WhyAct" (Ignat et al., 2021)."""
