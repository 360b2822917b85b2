"""The sum puzzle: rotate a table's rows until all columns have the same sum."""

from ketting.sums.exercise import SomPuzzel, SomPuzzelGulzig, SomPuzzelRandom

__all__ = ["SomPuzzel", "SomPuzzelGulzig", "SomPuzzelRandom"]
