"""Whisper on half a minute of sound at a time: on the CPU, and on a GPU."""
