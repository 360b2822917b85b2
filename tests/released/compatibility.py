"""Whether a program that was written against one surface still works with another."""

import ast
import re
from typing import NamedTuple


class Signature(NamedTuple):
    is_async: bool
    positional: list[str]
    by_name: set[str]
    required: set[str]
    takes_more: set[str]  # of `*` and `**`


def read(text):
    return {line.partition(": ")[0]: line.partition(": ")[2] for line in text.splitlines()}


def breaks(released, current):
    """A line for each thing that a program may have relied on, and no longer can."""
    for subject, was in released.items():
        now = current.get(subject)
        if now is None:
            yield f"{subject} is gone"
        elif subject.startswith("call "):
            if not _takes_every_call(_parse(was), _parse(now)):
                yield f"{subject} was {was}, and is {now}"
        elif lost := [word for word in was.split() if word not in now.split()]:
            yield f"{subject} has lost: {' '.join(lost)}"
    for subject, now in current.items():
        is_new_input = subject not in released and _input_of(subject) in released
        if is_new_input and "optional" not in now.split():
            yield f"{subject} is new, so it has to be optional"


def _input_of(subject):
    """The command or request that this flag, argument or field belongs to."""
    if match := re.fullmatch(r"(?:flag|argument) (.+) \S+", subject):
        return f"command {match[1]}"
    return subject.rpartition(".")[0] if subject.startswith("request ") else None


def _takes_every_call(old, new):
    return (
        old.is_async == new.is_async
        and old.positional == new.positional[: len(old.positional)]
        and ("*" not in old.takes_more or old.positional == new.positional)
        and old.by_name <= new.by_name
        and old.required >= new.required
        and old.takes_more <= new.takes_more
    )


def _parse(text):
    args = ast.parse(f"def f{text.removeprefix('async ')}: ...").body[0].args
    positional = [each.arg for each in (*args.posonlyargs, *args.args)]
    keywords = zip(args.kwonlyargs, args.kw_defaults, strict=True)
    return Signature(
        is_async=text.startswith("async "),
        positional=positional,
        by_name={each.arg for each in (*args.args, *args.kwonlyargs)},
        required={
            *positional[: len(positional) - len(args.defaults)],
            *(each.arg for each, default in keywords if default is None),
        },
        takes_more={stars for stars, there in (("*", args.vararg), ("**", args.kwarg)) if there},
    )
