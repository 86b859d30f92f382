"""Errors that a user can cause. Each message is one line that names the file and the cause."""


class VNutriError(Exception):
    """Base of every error that a user can cause."""


class MediaError(VNutriError):
    """A video or photo cannot be used."""


class InputError(VNutriError):
    """A recipe, table, saved result or option cannot be used."""


class ModelError(VNutriError):
    """A model cannot be downloaded or loaded."""
