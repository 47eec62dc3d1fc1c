"""Web pages that stand alone: the interactive tree, and one record's card."""
