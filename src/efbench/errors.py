"""Errors whose message tells the user all there is to know."""


class EfbenchError(Exception):
    """Something failed for a known reason: the command line shows the message without a traceback."""


class InputError(EfbenchError, ValueError):
    """A file, option or setting is wrong."""


class ToolError(EfbenchError, RuntimeError):
    """An outside program, such as Weka or TreeTagger, failed."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)
