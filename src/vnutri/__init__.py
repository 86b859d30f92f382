"""What is in a dish, from a video of it being cooked."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vnutri.errors import VNutriError

if TYPE_CHECKING:
    from vnutri.estimation.result import Estimate, Ingredient, Range
    from vnutri.pipeline import estimate, estimate_recipe

__all__ = ["Estimate", "Ingredient", "Range", "VNutriError", "estimate", "estimate_recipe"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `vnutri --help` answers at once.
    if name not in __all__:
        raise AttributeError(f"module 'vnutri' has no attribute {name!r}")
    module = "pipeline" if name.islower() else "estimation.result"
    return getattr(import_module(f"vnutri.{module}"), name)
