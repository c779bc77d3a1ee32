"""Bytes to rows: the one reader of users' files, in whatever state they were saved."""
