"""Gives answers and sources their shape on a screen, while their text stays text."""
