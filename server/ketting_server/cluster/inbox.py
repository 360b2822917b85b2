"""What this node does with each message from another."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from ketting_server.availability import Availability
from ketting_server.cluster import messages
from ketting_server.cluster.forwarding import Forwarding
from ketting_server.cluster.remote_calls import RemoteCalls
from ketting_server.cluster.timeout_check import TimeoutCheck
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.net.frames import Outgoing
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inbox:
    node: str
    availability: Availability
    subscriptions: Subscriptions
    sessions: set[Session]
    broadcast: Broadcast
    forwarding: Forwarding
    remote_calls: RemoteCalls
    timeout_check: TimeoutCheck
    catch_up_soon: Callable[[], None]

    def receive(self, sender: str, message: messages.Message) -> None:
        match message:
            case messages.Publish(room, seq, last, event):
                self.subscriptions.deliver(room, seq, last, Outgoing(event))
            case messages.Forward():
                self.remote_calls.perform(sender, message)
            case messages.ForwardedReply():
                self.forwarding.take_reply(sender, message)
            case messages.Heartbeat():
                self.availability.announce()
            case messages.Notify(room, notice, audience):
                self.subscriptions.notify(room, Outgoing(notice), audience)
            case messages.Prepare(recap):
                self.subscriptions.recap(recap)
            case messages.Presence():
                self.remote_calls.note_presence(sender, message)
            case messages.Reached(room, seq):
                self.subscriptions.catch_up(room, seq)
            case messages.CheckTimeout():
                self.forwarding.answer_timeout_check(sender, message)
            case messages.ConfirmTimeout(id_):
                self.timeout_check.take_confirmation(sender, id_)
            case messages.Interrupted():
                self.remote_calls.compensate(sender)
                self.catch_up_soon()
                for topic in (
                    Topic.ROOMS,
                    Topic.LEAGUE,
                    Topic.BLOCKS,
                ):  # which may be what was lost
                    self.broadcast.signal_here(topic, "")
            case messages.Summon(room, name):
                for session in self.sessions:
                    if session.player.name == name and room not in session.rooms:
                        session.summon(room)
            case messages.Signal(topic, key):
                self.broadcast.signal_here(topic, key)

    def note_loss(self, sender: str) -> None:
        if sender != self.node:
            log.info("NATS has dropped messages from node %s; the log fills the gap", sender)
            self.receive(sender, messages.Interrupted())
            self.forwarding.interrupted.add(sender)
