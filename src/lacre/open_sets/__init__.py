"""Items that come with their keys: reading, running, scoring and hardening them."""
