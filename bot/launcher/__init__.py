"""Builds Rasa's environment, trains the dialogue model, and runs Rasa as a child process."""
