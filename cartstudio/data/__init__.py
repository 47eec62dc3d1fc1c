"""From a file to a typed table, with notices of all that was guessed."""
