"""Language understanding. Only `component` needs Rasa."""
