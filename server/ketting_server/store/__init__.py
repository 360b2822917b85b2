"""The database: one set of queries, over SQLite or PostgreSQL."""
