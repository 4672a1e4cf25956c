"""What changed: "Look for the Change" (Souček et al., 2022)."""
