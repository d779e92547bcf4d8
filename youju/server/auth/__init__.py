"""Who is calling: bearer tokens of our own, and access tokens from an identity provider."""
