"""The handlers of Polars' plan nodes. Each takes the query and the node, and gives a Frame."""
