"""The static site. It reads results and computes none."""
