"""Errors whose message is written for the user: the file, the cause and the way out."""


class TellbackError(Exception):
    """Something the user can put right. The command prints it without a traceback."""


class InputError(TellbackError, ValueError):
    """A file or an option that cannot be used."""


class ModelError(TellbackError):
    """A model that cannot be found, downloaded, built or loaded."""
