"""Players' ratings, and the leaderboard."""
