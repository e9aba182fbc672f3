"""What a model leans on across a dataset: suspects from minimal edits, each then tested on other rows."""
