from tests.server.handlers.conftest import ann, arrive, bob, cas, nats, nodes, operator, postgres

__all__ = ["ann", "arrive", "bob", "cas", "nats", "nodes", "operator", "postgres"]
