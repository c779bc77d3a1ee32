"""The bytes by which a key is sealed and an answer is tried against it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Canonical:
    """An answer is right if one of its `tried` is among the key's `sealed`.

    Most values have one of each, and they are the same. A value with a tolerance tries the
    neighbouring buckets, and a formula seals one for each distance out to which it was worked out.
    """

    sealed: tuple[bytes, ...] = field(repr=False)
    tried: tuple[bytes, ...] = field(repr=False)
    is_sure: bool = True
    """Otherwise it may be right though nothing matches, and a person should look at it."""

    def answers(self, key: "Canonical") -> bool | None:
        if set(key.sealed).isdisjoint(self.tried):
            return False if self.is_sure else None
        return True
