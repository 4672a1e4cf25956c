"""Tables on disk: the sheets that users write, and our own parquet files."""
