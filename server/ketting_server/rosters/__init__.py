"""Who organises a group, a tournament or a league, and who may take part."""
