"""What groups do when an organiser is erased, or the database is checked."""

from ketting_server.groups import queries
from ketting_server.groups.transactions import organising
from ketting_server.hooks import Hooks

HOOKS = Hooks(change_name=organising.outlive, find_damage=queries.find_damage)
