"""The jobs that serve both papers, named after their rules."""
