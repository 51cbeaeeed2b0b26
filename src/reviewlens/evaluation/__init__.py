"""Scores against labelled reviews."""
