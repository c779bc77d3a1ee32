"""Measured difficulty, gathered into one report."""
