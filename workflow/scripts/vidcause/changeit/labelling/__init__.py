"""Annotating a sample of each category's videos in Label Studio (section 4 and appendix C of the paper)."""
