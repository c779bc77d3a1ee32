"""The errors that a user is meant to read."""


class LacreError(Exception):
    """Work that could not be finished, such as a run whose server went away. Exit status 1.

    The wording and its values are kept apart so that a page can translate the wording:
    ``InputError("{file} is empty.", file=name)``. Users' text always goes in the values.
    """

    def __init__(self, wording: str, /, **values: object) -> None:
        super().__init__(wording.format(**values) if values else wording)
        self.wording = wording
        self.values = values

    def __reduce__(self) -> tuple[object, ...]:
        """Pickled without a call to `__init__`, whose arguments a subclass may change."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class InputError(LacreError, ValueError):
    """Bad input. The message names the file, the place and the cure. Exit status 2."""
