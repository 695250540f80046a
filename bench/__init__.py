"""The parts of the benchmarks that are written in Python."""
