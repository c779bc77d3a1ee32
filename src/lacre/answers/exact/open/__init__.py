"""Answers without an item: the kind of each is told from how it is written."""
