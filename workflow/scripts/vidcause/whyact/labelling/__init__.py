"""The annotation round trip with Label Studio (section 3.3)."""

VERSION = 1
