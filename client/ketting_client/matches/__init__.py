"""Games without a server: one referee, schedule and tally for the arena, contests and leagues."""
