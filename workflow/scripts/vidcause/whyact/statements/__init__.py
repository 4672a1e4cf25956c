"""Reasons in the speaker's own words, for any action."""
