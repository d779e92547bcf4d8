"""Finds tables on a page: those that are `ruled`, then those `of_figures`, then `of_words`."""
