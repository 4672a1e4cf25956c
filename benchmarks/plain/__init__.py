"""The baselines: each stage as a researcher's own script would do it. Each also runs as a process of its own."""
