"""The Data page: the spreadsheet, what to predict, and what was noticed."""
