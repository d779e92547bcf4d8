"""What is kept of a run: its log line, its recording and its spans."""
