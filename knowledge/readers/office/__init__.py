"""What the formats of Word, PowerPoint and Excel have in common."""
