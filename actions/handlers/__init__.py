"""One function for each action, grouped by what the person is asking about."""
