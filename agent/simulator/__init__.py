"""What a model would do, by rule. Every pattern that reads a user's wording is here."""
