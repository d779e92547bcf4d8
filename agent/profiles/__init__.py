"""What each job allows, and what counts as done. No profile reads a user's wording."""
