"""Where answers enter the site. Nothing readable leaves this package: see docs/secrets.md."""
