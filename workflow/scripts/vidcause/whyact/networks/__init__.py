"""The pretrained text models that the methods ask, and the wording of the questions."""

SCORES_VERSION = 1  # raise it when a model's answer to the same question changes
