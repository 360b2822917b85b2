"""What a run leaves for the checker."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Record:
    # From the clients. A move is (room, turn, name, x, y).
    connections: list = field(default_factory=list)  # for each, the messages in order
    lasting: list = field(default_factory=list)  # those of them that were open at the end
    sent: set = field(default_factory=set)
    confirmed: set = field(default_factory=set)
    queued: Counter = field(default_factory=Counter)  # by name, the `queue` requests sent
    stuck: list = field(default_factory=list)  # hosts and organisers whose games never ended

    # From the cluster, once it is all over
    logs: dict = field(default_factory=dict)  # by room, its events
    rooms: dict = field(default_factory=dict)  # by room, its last snapshot
    ratings: dict = field(default_factory=dict)  # by name, the number of games
    fixtures: list = field(default_factory=list)

    longest_pause: float = 0  # of the bots' own loop, in seconds
    faults: Counter = field(default_factory=Counter)
    failovers: list = field(default_factory=list)  # (fault, seconds)
