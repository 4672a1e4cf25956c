"""Turn web videos into causal knowledge: what changed, and why someone acted."""
