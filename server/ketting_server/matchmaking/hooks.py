"""A player whose name changes leaves the queue."""

from ketting_server.hooks import Hooks

HOOKS = Hooks(change_name=lambda db, it: db.run("DELETE FROM tickets WHERE name = ?", it.old))
