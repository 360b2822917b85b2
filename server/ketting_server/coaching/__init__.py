"""The engine as a coach: reviews, hints, takebacks and playing on from a position."""
