"""A file's timeline, frames, motion and sound."""
