"""The Spark data source against Spark's own JSON reader."""
