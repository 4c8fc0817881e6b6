"""The exceptions and warnings of the package."""


class IncompleteError(RuntimeError):
    """A search gave up, as it does when it runs out of its `budget`. Nothing is known beyond these attributes.

    Attributes:
        lower_bound: The distance is no less than this, where one was asked for.
        upper_bound: The distance is no more than this, which may be infinite.
        clear_until: Along a motion, the shapes keep their clearance before this time.
        index: In a batch, the first pose or point that failed.
    """

    __module__ = "feeler"

    def __init__(
        self,
        message: str,
        lower_bound: float | None = None,
        upper_bound: float | None = None,
        clear_until: float | None = None,
        index: int | None = None,
    ) -> None:
        super().__init__(message)
        self.lower_bound = lower_bound
        self.upper_bound = upper_bound
        self.clear_until = clear_until
        self.index = index


class InternalError(RuntimeError):
    """A fault in Feeler itself. A Tracker or Scene that raised it should not be used again."""

    __module__ = "feeler"


class RepairWarning(UserWarning):
    """Something in a file was repaired, assumed or left out."""

    __module__ = "feeler"
