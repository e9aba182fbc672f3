"""What-if as a small language: from what a person said to the input they meant."""

from explainers.whatif.interpreter import interpret
from explainers.whatif.results import Changed, Described, FieldSplice, Option, Unclear

__all__ = ["Changed", "Described", "FieldSplice", "Option", "Unclear", "interpret"]
