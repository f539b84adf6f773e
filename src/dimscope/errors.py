"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that the user has to correct.

    The message names the file, row or key, and needs no traceback.

    Examples
    --------
    >>> import dimscope as ds
    >>> try:
    ...     ds.spread_profile([[0.0], [float("nan")]])
    ... except ds.InputError as error:
    ...     print(error)
    X: row 1 holds a NaN or an infinity
    """
