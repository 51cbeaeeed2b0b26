"""Charts, the report and table exports."""
