"""A review to its opinions."""
