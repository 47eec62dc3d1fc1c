"""Samples, fonts and icons."""
