"""The exceptions and warnings of zeckon."""


class InputError(ValueError):
    """The input is malformed, or outside the domain of the function."""

    __module__ = "zeckon"


class InputTypeError(InputError, TypeError):
    """An argument has a type that cannot stand for an exact number, such as ``float``."""

    __module__ = "zeckon"


class LimitError(ArithmeticError):
    """The work would pass a limit on digits, memory or time. See `zeckon.limits`."""

    __module__ = "zeckon"


class UndecidedError(LimitError):
    """The answer could not be proved, as when a real number may be exactly an integer."""

    __module__ = "zeckon"


class VerificationError(RuntimeError):
    """Inside `zeckon.verify`, a second route gave another answer. That is a bug in zeckon."""

    __module__ = "zeckon"


class UnverifiedWarning(UserWarning):
    """Inside `zeckon.verify`, some or all of an answer has no second route."""

    __module__ = "zeckon"
