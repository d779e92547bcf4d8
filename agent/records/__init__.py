"""What is kept: the run log, recordings, telemetry and each user's preferences."""
