"""Working with the log: export, import, replay and the research page."""
