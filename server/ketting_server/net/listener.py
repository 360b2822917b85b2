"""What all connections of one listening socket share."""

from dataclasses import dataclass

from ketting_server.fairness.scheduler import Scheduler
from ketting_server.limits import Limits
from ketting_server.net.admission import Admission
from ketting_server.net.static import StaticSite
from ketting_server.net.websocket import OpenReceiver


@dataclass(frozen=True)
class Listener:
    limits: Limits
    admission: Admission
    site: StaticSite
    scheduler: Scheduler
    open_receiver: OpenReceiver
