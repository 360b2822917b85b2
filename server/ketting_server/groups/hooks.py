"""What groups do when the database is checked."""

from ketting_server.groups import queries
from ketting_server.hooks import Hooks

HOOKS = Hooks(find_damage=queries.find_damage)
