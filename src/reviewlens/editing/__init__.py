"""Checks what a user asks to correct, and words it as a correction."""
