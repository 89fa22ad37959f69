"""The handlers of Polars' expressions, a file for each topic. `registry.py` says how to write one."""
