"""`ketting arena`: bots against each other, and what their results prove."""
