"""Connected clients: their requests in order, and the rooms that they are in."""
