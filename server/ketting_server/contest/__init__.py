"""The arithmetic of a contest: pairing, ratings, schedules and standings. No I/O."""
