"""The pretrained text models that the methods ask, and the wording of the questions."""
