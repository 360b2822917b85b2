"""A player's browsers follow a rename, and go with an erasure."""

from ketting_server.hooks import Hooks
from ketting_server.store.name_places import Erasing, change_column

_PLACE = "push_browsers.name"

HOOKS = Hooks(change_name=lambda db, it: change_column(db, _PLACE, Erasing.DELETES_THE_ROW, it))
