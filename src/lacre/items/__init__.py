"""An item: its text, its plates and their mentions, its shuffle and its order-free identity."""
