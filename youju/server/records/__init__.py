"""What the server keeps in the store, with the queries for each kind."""
