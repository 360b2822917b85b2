"""Games between bots without a server, and what their results prove."""
