"""Scores answers against labels: what each video gave, then figures with their intervals, then tables."""
