"""Turns the results of the benchmarks into docs/performance.md."""
