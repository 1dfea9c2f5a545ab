"""What a running service tells its operator: the log and the metrics."""
