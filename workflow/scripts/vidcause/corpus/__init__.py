"""Where videos come from: folders, lists and YouTube."""
