"""Fill in the blank (section 4.3)."""
