"""From vlogs to clips in which someone says why they act (section 3.2)."""
