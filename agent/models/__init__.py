"""How a model's service is reached."""
