"""Files, frames and records to reviews."""
