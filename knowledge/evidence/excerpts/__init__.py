"""What a reader is shown: the sections around the quotes, and their Markdown."""
