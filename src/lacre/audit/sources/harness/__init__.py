"""Results as evaluation harnesses and Lacre itself write them. See docs/harness-logs.md."""
