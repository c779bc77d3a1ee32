"""Reading a file of items with their key. All of it stays in memory."""
