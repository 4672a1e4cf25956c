"""Pretrained models that turn pictures, and for some models words, into vectors."""
