"""Benchmarks. Each module has run(scratch, quick), which returns rows; scripts/bench prints them."""
