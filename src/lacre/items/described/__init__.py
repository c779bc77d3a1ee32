"""An item as a row or a page describes it: its headings, and the form of its written answer."""
