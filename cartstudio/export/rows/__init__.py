"""Classified rows as xlsx, CSV and Parquet."""
