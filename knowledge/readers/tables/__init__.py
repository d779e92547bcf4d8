"""Tables of any format: their captions, their column names, and their rows as lines."""
