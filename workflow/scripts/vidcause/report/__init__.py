"""A static site that shows the results. It reads them and computes none."""
