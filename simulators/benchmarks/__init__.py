"""The benchmarks, a file each. Every `Benchmark` here with a `name` is a `simulate` command."""
