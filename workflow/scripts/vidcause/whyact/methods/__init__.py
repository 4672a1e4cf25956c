"""The ways to tell which of an action's candidate reasons a clip gives (sections 4 and 5 of the paper)."""
