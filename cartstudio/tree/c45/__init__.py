"""C4.5, as Weka's J48 has it."""
