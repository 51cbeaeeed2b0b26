"""A study's opinions to its aspects."""
