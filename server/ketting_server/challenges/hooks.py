"""A player whose name changes is no longer shown as available."""

from ketting_server.hooks import Hooks

HOOKS = Hooks(change_name=lambda db, it: db.run("DELETE FROM available WHERE name = ?", it.old))
