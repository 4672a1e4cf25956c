"""Runs networks on the CPU without torch: each is converted once, and kept for all projects of this user."""
