"""Frames, clips and the encoders that read them."""
