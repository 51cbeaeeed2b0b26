"""Builds the neural engine's models. Needs the `train` extra."""
