"""Leaderboards and per-item results, from whatever files people have them in."""
