"""What runs have made, and whether it is up to date."""
