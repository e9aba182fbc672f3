"""The model being explained, behind one interface."""
