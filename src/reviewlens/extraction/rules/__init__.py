"""The rules engine: word lists and the papers' linguistic rules."""
