"""Random weeks of a class on a real server, against a model of who is in and of their marks."""

import asyncio
from dataclasses import dataclass, field

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support import groups
from tests.support.wire import Client, unique

SOMEBODY = st.integers(0, 5)


@dataclass
class Pupil:
    invitation: str | None
    device: Client | None = None
    removed: bool = False
    #: For each lesson that they took part in, their points.
    points: dict = field(default_factory=dict)

    @property
    def is_in(self):
        return self.device is not None and not self.removed


class Weeks(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self._server, self._runner, self._clients = server, asyncio.Runner(), []
        self._run = self._runner.run
        self.teacher = self._run(self._connect(unique("teacher")))
        self.group = self._run(groups.opened(self.teacher))
        self.pupils, self.spare_devices, self.lessons, self.running = [], [], [], None
        self.restarts = 0
        for _ in range(2):
            self.invite()
            self.join(len(self.pupils) - 1, False)

    def teardown(self):
        for client in self._clients:
            self._run(client.socket.close())
        self._runner.close()

    @rule()
    def invite(self):
        members = self._change(add=["Ann"])["members"]
        self.pupils.append(Pupil(members[-1]["invitation"]))

    @rule(at=SOMEBODY, takes_spare=st.booleans())
    def join(self, at, takes_spare):
        """A spare device has been somebody's before, maybe another pupil's."""
        _, pupil = self._pupil(at)
        is_spare = takes_spare and self.spare_devices
        device = self.spare_devices.pop() if is_spare else self._run(self._connect(unique("p")))
        reply = self._run(device.ask("join_group", invitation=pupil.invitation))
        assert (reply["type"] == "group") == (pupil.device is None and not pupil.removed)
        if reply["type"] == "group":
            pupil.device = device
        else:
            self.spare_devices.append(device)

    @rule(at=SOMEBODY)
    def lose(self, at):
        number, pupil = self._pupil(at)
        changed = self._change(reinvite=number)["members"][number - 1]
        self.spare_devices += [pupil.device] if pupil.device else []
        pupil.device, pupil.invitation = None, changed.get("invitation", "none while removed")

    @rule(at=SOMEBODY)
    def remove(self, at):
        number, pupil = self._pupil(at)
        self._change(remove=number)
        pupil.removed = True

    @rule(at=SOMEBODY)
    def readmit(self, at):
        number, pupil = self._pupil(at)
        changed = self._change(readmit=number)["members"][number - 1]
        pupil.removed, pupil.invitation = False, changed.get("invitation", pupil.invitation)

    @precondition(lambda self: not self.running)
    @rule()
    def begin_lesson(self):
        """The teacher has a seat and never answers, so that no round ends by itself."""
        seated = [self.teacher]
        self.running = self._run(groups.lesson(self.teacher, self.group, seated, seats=64))
        self.lessons.append(self.running)

    @precondition(lambda self: self.running)
    @rule(at=SOMEBODY, solves=st.booleans())
    def take_part(self, at, solves):
        _, pupil = self._pupil(at)
        if pupil.device is None:
            return
        room = self.running
        assert (self._run(pupil.device.ask("join", room=room))["type"] == "snapshot") == pupil.is_in
        if pupil.is_in:
            answer = groups.SOLUTION if solves else []
            self._run(pupil.device.ok("answer", room=room, round=1, answer=answer))
            pupil.points[room] = max(pupil.points.get(room, 0), int(solves))

    @precondition(lambda self: self.running)
    @rule()
    def end_lesson(self):
        for pupil in self.pupils:
            if pupil.removed and self.running in pupil.points:  # at the moment that it is scored
                pupil.points[self.running] = 0
        self._run(self.teacher.ok("stop", room=self.running))
        self.running = None

    @precondition(lambda self: not self.restarts)
    @rule()
    def restart(self):
        self.restarts += 1
        self._server.kill()
        self._server.start()
        for client in list(self._clients):
            self._run(client.socket.close())
            fresh = self._run(self._connect(client.name, token=client.token))
            vars(client).update(vars(fresh))
            self._clients.remove(fresh)

    @invariant()
    def the_marks_are_the_models(self):
        expected = {
            number: [None if it == self.running else pupil.points.get(it) for it in self.lessons]
            for number, pupil in enumerate(self.pupils, 1)
        }
        assert self._run(groups.marks(self.teacher, self.group)) == expected
        for number, pupil in enumerate(self.pupils, 1):
            if pupil.is_in:
                assert self._run(groups.marks(pupil.device, self.group)) == {
                    number: expected[number]
                }
        for device in (*self.spare_devices, *(it.device for it in self.pupils if it.removed)):
            if device:
                assert self._run(device.refused("group_results", group=self.group)) == "not_allowed"

    def _pupil(self, at):
        return at % len(self.pupils) + 1, self.pupils[at % len(self.pupils)]

    def _change(self, **wish):
        return self._run(self.teacher.ok("change_group", group=self.group, **wish))

    async def _connect(self, name, **hello):
        self._clients.append(client := await Client.open(self._server))
        await client.hello(name, **hello)
        return client


@pytest.mark.parametrize("examples", [4, pytest.param(12, marks=pytest.mark.bulk)])
def test_random_weeks(start_server, examples):
    # Shrinking would start the server hundreds of times.
    sizes = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])
    server = start_server()
    run_state_machine_as_test(lambda: Weeks(server), settings=sizes)
