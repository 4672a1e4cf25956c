"""Which of an action's candidate reasons a clip gives (sections 4 and 5 of the paper)."""

SCORES_VERSION = 1  # raise it when a model's answer to the same question changes
