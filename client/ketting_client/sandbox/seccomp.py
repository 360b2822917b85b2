"""The system calls that a sandbox refuses, as the BPF program that bubblewrap loads."""

import struct
from collections.abc import Iterator

# For each processor: the kernel's name for its calls, and its column in the tables below.
PROCESSORS = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

_REFUSED = {
    # Memory that belongs to no process, and so would not be counted.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
    # Ways to get more of the processor, to slow the warden down, or to wake up while paused.
    "sched_setaffinity": (203, 122),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    "setpriority": (141, 140),
    "setsid": (112, 157),
    "timer_create": (222, 107),
    "io_uring_setup": (425, 425),
    # A look at the position that leaves it unread, and so does not start the clock.
    "tee": (276, 77),
    # New namespaces. A filter can't read the flags of clone3, and libraries fall back on clone.
    "unshare": (272, 97),
    "setns": (308, 268),
    "clone3": (435, 435),
    # Other processes, and parts of the kernel that are shared with the host.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "syslog": (103, 116),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_CLONE, _MMAP, _PRLIMIT, _SOCKET = (56, 220), (9, 222), (302, 261), (41, 198)
_SECCOMP, _PRCTL, _FCNTL, _SETRLIMIT = (317, 277), (157, 167), (72, 25), (160, 164)
_SIGACTION = (13, 134)
# The calls that send a signal, with the argument that names it.
_SENDING = {
    "kill": ((62, 129), 1),
    "tkill": ((200, 130), 1),
    "tgkill": ((234, 131), 2),
    "rt_sigqueueinfo": ((129, 138), 1),
    "rt_tgsigqueueinfo": ((297, 240), 2),
    "pidfd_send_signal": ((424, 424), 1),
}
_SIGKILL, _SIGTERM = 9, 15
_ENDING_SIGNALS = (_SIGKILL, _SIGTERM)  # with which an operator ends a process
_PR_SET_SECCOMP, _F_SETSIG, _RLIMIT_CPU, _EXIT_SIGNAL, _WHOLE = 22, 10, 0, 0xFF, 0xFFFFFFFF
_CLONE_NEWUSER, _MAP_SHARED_ANONYMOUS, _AF_UNIX = 0x10000000, 0x21, 1
_X32_CALLS = 0x40000000

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _PROCESSOR, _ARGUMENTS = 0, 4, 16  # offsets in the kernel's `seccomp_data`
_ALLOW, _EPERM, _ENOSYS = 0x7FFF0000, 0x50000 | 1, 0x50000 | 38
_TELL_THE_WARDEN, _PRETEND = 0x7FC00000, 0x50000


def program(processor: str) -> bytes:
    return b"".join(_instructions(*PROCESSORS[processor]))


def signal_watch(processor: str) -> tuple[str, str]:
    """Return the call that loads a filter, and in hex one that reports each ending signal sent.

    A program that gets such a signal without a report was ended from outside. So the filter
    reports or refuses the ways to have the kernel send one.
    """
    column = PROCESSORS[processor][1]
    rules = [
        *(
            (numbers, argument, _WHOLE, signal, _TELL_THE_WARDEN)
            for numbers, argument in _SENDING.values()
            for signal in _ENDING_SIGNALS
        ),
        *((_CLONE, 0, _EXIT_SIGNAL, signal, _EPERM) for signal in _ENDING_SIGNALS),
        (_SECCOMP, 0, 0, 0, _ENOSYS),
        (_PRCTL, 0, _WHOLE, _PR_SET_SECCOMP, _EPERM),
        (_FCNTL, 1, _WHOLE, _F_SETSIG, _EPERM),
        # A limit on CPU time ends in SIGKILL.
        (_SETRLIMIT, 0, _WHOLE, _RLIMIT_CPU, _TELL_THE_WARDEN),
        (_PRLIMIT, 1, _WHOLE, _RLIMIT_CPU, _TELL_THE_WARDEN),
        # Java, Node and Go would catch SIGTERM and then end themselves. They insist on success.
        (_SIGACTION, 1, _WHOLE, 0, _ALLOW),
        (_SIGACTION, 0, _WHOLE, _SIGTERM, _PRETEND),
    ]
    instructions = (each for numbers, *rule in rules for each in _when(numbers[column], *rule))
    return str(_SECCOMP[column]), b"".join([*instructions, _do(_RETURN, _ALLOW)]).hex()


def _when(call: int, argument: int, mask: int, value: int, verdict: int) -> Iterator[bytes]:
    """Give the verdict if these bits of a call's argument have that value, or else go on."""
    yield _do(_LOAD, _NUMBER)
    yield _do(_IF_EQUAL, call, else_skip=4)
    yield _do(_LOAD, _ARGUMENTS + 8 * argument)
    yield _do(_AND, mask)
    yield _do(_IF_EQUAL, value, else_skip=1)
    yield _do(_RETURN, verdict)


def _instructions(kernel_name: int, column: int) -> Iterator[bytes]:
    # A processor's other conventions, such as 32-bit calls, have other numbers.
    yield _do(_LOAD, _PROCESSOR)
    yield _do(_IF_EQUAL, kernel_name, then_skip=1)
    yield _do(_RETURN, _ENOSYS)
    yield _do(_LOAD, _NUMBER)
    yield _do(_IF_AT_LEAST, _X32_CALLS, else_skip=1)
    yield _do(_RETURN, _ENOSYS)
    for numbers in _REFUSED.values():
        yield _do(_IF_EQUAL, numbers[column], else_skip=1)
        yield _do(_RETURN, _ENOSYS)
    yield from _judged(_CLONE[column], 0, _CLONE_NEWUSER, _CLONE_NEWUSER, _EPERM, _ALLOW)
    # Shared memory stays in use after it is unmapped. A file in the scratch folder serves too.
    yield from _judged(
        _MMAP[column], 3, _MAP_SHARED_ANONYMOUS, _MAP_SHARED_ANONYMOUS, _EPERM, _ALLOW
    )
    yield from _judged(_PRLIMIT[column], 0, 0xFFFFFFFF, 0, _ALLOW, _EPERM)  # only its own limits
    # Some families, such as a virtual machine's line to its host, pass a network namespace.
    yield from _judged(_SOCKET[column], 0, 0xFFFFFFFF, _AF_UNIX, _ALLOW, _EPERM)
    yield _do(_RETURN, _ALLOW)


def _judged(
    call: int, argument: int, mask: int, value: int, if_equal: int, otherwise: int
) -> Iterator[bytes]:
    """Judge a call by whether these bits of an argument have that value."""
    yield _do(_IF_EQUAL, call, else_skip=5)
    yield _do(_LOAD, _ARGUMENTS + 8 * argument)
    yield _do(_AND, mask)
    yield _do(_IF_EQUAL, value, else_skip=1)
    yield _do(_RETURN, if_equal)
    yield _do(_RETURN, otherwise)


def _do(operation: int, operand: int, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("HBBI", operation, then_skip, else_skip, operand)
