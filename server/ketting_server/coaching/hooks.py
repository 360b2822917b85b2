"""Checking the stored reviews of rooms."""

from ketting_server.coaching.queries import OF_ROOMS
from ketting_server.hooks import Hooks

HOOKS = Hooks(find_damage=OF_ROOMS.find_damage)
