"""Benchmarks and evaluations. Run each as `python -m bench.NAME`."""
