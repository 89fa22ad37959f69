"""The suites' queries for Polars, and the program that times them."""
