"""Pairs among people of whom only some fit together, by Edmonds' blossom algorithm."""

from collections.abc import Callable, Sequence

Fits = Callable[[str, str], bool]
Partners = dict[str, str]  # both ways


def most_pairs(ranked: Sequence[str], fits: Fits, so_far: Partners) -> Partners:
    """As many pairs as there can be. Whoever has a partner so far keeps having one."""
    partners = dict(so_far)
    singles = [name for name in ranked if name not in partners]
    while singles:  # most need no search
        best = singles.pop(0)
        if (rival := next((name for name in singles if fits(best, name)), None)) is not None:
            singles.remove(rival)
            partners[best], partners[rival] = rival, best
    for name in ranked:
        if name not in partners:
            _find_partner(name, ranked, fits, partners)
    return partners


def any_pairs(ranked: Sequence[str], fits: Fits, partners: Partners) -> list[tuple[str, str]]:
    """These partners as they are, which is much quicker than `nearest_pairs`."""
    return [(name, partners[name]) for name in ranked if name < partners[name]]


def nearest_pairs(ranked: Sequence[str], fits: Fits, partners: Partners) -> list[tuple[str, str]]:
    """Pair these partners anew, each with the best who fits and leaves partners for the rest."""
    left, pairs = list(ranked), []
    while left:
        best = left.pop(0)
        for rival in (each for each in left if fits(best, each)):
            if rival == partners[best]:
                break
            rest = [each for each in left if each != rival]
            trial = {each: partners[each] for each in rest if partners[each] not in (best, rival)}
            if _find_partner(partners[best], rest, fits, trial):
                partners = trial
                break
        left.remove(rival)
        pairs.append((best, rival))
    return pairs


def _find_partner(single: str, people: Sequence[str], fits: Fits, partners: Partners) -> bool:
    """Pair one more, if need be through a chain of others who each change partners."""
    others = [name for name in people if name not in partners and name != single]
    search = _Search(single, people, partners)

    def ends_at(seeker: str) -> bool:
        if (end := next((name for name in others if fits(seeker, name)), None)) is not None:
            search.change_partners(seeker, end)
        return end is not None

    for seeker in search.seekers:
        if ends_at(seeker):
            return True
        for other in people:
            if search.base[seeker] == search.base[other] or not fits(seeker, other):
                continue
            if other in search.seekers:
                search.shrink_blossom(seeker, other)
            elif other not in search.reached_from:
                search.reached_from[other] = seeker
                if ends_at(partners[other]):  # as most chains do, which saves the blossoms
                    return True
                search.seekers.append(partners[other])
    return False


class _Search:
    """The chains from one single. A *blossom* is a ring of odd length, which counts as its base."""

    def __init__(self, single: str, people: Sequence[str], partners: Partners) -> None:
        self.seekers = [single]  # those whom some chain would leave without a partner
        self.reached_from: dict[str, str] = {}
        self.base = {name: name for name in people}
        self._partners = partners

    def shrink_blossom(self, one: str, other: str) -> None:
        above = set(self._bases_from(one))
        base = next(each for each in self._bases_from(other) if each in above)
        ring = set()
        for name, across in ((one, other), (other, one)):
            while self.base[name] != base:
                self.reached_from[name], across = across, self._partners[name]
                ring |= {self.base[name], self.base[across]}
                name = self.reached_from[across]
        inside = [name for name, own in self.base.items() if own in ring]
        self.base.update(dict.fromkeys(inside, base))
        self.seekers += [name for name in inside if name not in self.seekers]

    def change_partners(self, seeker: str, new: str) -> None:
        former = self._partners.get(seeker)
        self._partners[seeker], self._partners[new] = new, seeker
        if former is not None:
            self.change_partners(self.reached_from[former], former)

    def _bases_from(self, name: str) -> list[str]:
        bases = [self.base[name]]
        while bases[-1] in self._partners:
            bases.append(self.base[self.reached_from[self._partners[bases[-1]]]])
        return bases
