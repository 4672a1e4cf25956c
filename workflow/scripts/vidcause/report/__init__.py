"""A static site that shows the results. It reads them and computes none."""

VERSION = 1  # raise it when the pages change
FRAMES_VERSION = 1
