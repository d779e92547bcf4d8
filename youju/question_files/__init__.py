"""The one reader of files of questions, for batches, checks, replays and evaluations."""
