"""The messages of the wire protocol, as typed structs."""

# ruff: noqa: F403
from ketting.chain.position import ChainState as ChainState
from ketting.games import RaceState as RaceState
from ketting.protocol.errors import *
from ketting.protocol.events import *
from ketting.protocol.message import *
from ketting.protocol.replies import *
from ketting.protocol.requests import *
