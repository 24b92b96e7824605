"""What several folders of tests share, and the benchmarks with them."""
