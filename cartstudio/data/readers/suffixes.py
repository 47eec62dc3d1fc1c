"""What readable files are usually called. The window needs this before any library."""

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"),
    *(".parquet", ".sav", ".zsav", ".dta", ".sas7bdat", ".xpt", ".arff"),
    *(".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz"),
)
