"""A workbook's cells as their author saw them, where `workbooks` gives only what they hold."""
