"""The report as people get it: in the terminal, as a page, and as a sheet to mark."""
