"""Answers to "how do I change it?": the fast search and MiCE."""
