"""Several nodes as one server: leases in PostgreSQL, messages over NATS."""
