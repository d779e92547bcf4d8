"""What stands in for a model and a business API, in the tests and the benchmarks."""
