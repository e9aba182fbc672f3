"""Measured answers to "why this answer?"."""
