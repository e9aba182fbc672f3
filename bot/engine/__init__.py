"""Takes a message from any channel through Rasa, the actions and the explainers, and logs it."""
