"""An exercise's parts, each with the cases that it is marked on."""

import ast
import math
import random
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_NOISE = 1e-6
_NO_STR = re.compile(r"""['"]<.* object at 0x\w+>['"]""")


class Step(NamedTuple):
    """A line of Python. What it gives is compared with `expected`, unless that is None."""

    code: str
    expected: object

    def accepts(self, came: str) -> bool:
        """Tell whether the value with that `repr` is right, and of the right type."""
        if self.expected is None:
            return True
        if not isinstance(self.expected, float):
            return came == repr(self.expected)
        try:
            return math.isclose(float(came), self.expected, rel_tol=_NOISE, abs_tol=_NOISE)
        except ValueError:
            return False


class Case(NamedTuple):
    """Lines as a student could type them. `about` is the rule that they are aimed at."""

    about: str
    steps: tuple[Step, ...]
    #: The function or method to replace in the other parts, if this case fails.
    blames: str | None = None


class Part(NamedTuple):
    """A function or a class. One that `may_lack_str` is only asked for its table if it has one."""

    name: str
    cases: tuple[Case, ...]
    may_lack_str: bool = False

    def accepts(self, step: Step, came: str) -> bool:
        is_waived = self.may_lack_str and step.code == "str(p)" and _NO_STR.fullmatch(came)
        return bool(is_waived) or step.accepts(came)


#: Its parts, of which each may build on those before it.
Exercise = tuple[Part, ...]


def worked_out(lines: Iterable[str], answers: Mapping[str, object]) -> tuple[Step, ...]:
    """Run a case's lines on Ketting's own answers, to learn what each should give."""
    names, steps, state = dict(answers), [], random.getstate()
    for line in lines:
        mode = "eval" if isinstance(ast.parse(line).body[0], ast.Expr) else "exec"
        value = eval(compile(line, "<case>", mode), names)
        steps.append(Step(line, value.copy() if isinstance(value, list) else value))
    random.setstate(state)
    return tuple(steps)
