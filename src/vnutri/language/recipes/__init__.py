"""A written recipe, however it is laid out or stored.

Text is cut into `lines`, each line gets `features`, and `labels` decides from those which part of
the recipe it is. Pages and exports say that themselves. Both give an `Outline`, and `written` reads
the foods of its list.
"""

from vnutri.language.recipes.files import read_recipe, read_recipe_file, read_recipe_stream
from vnutri.language.recipes.written import Listed, NoListError, WrittenRecipe

__all__ = [
    "Listed",
    "NoListError",
    "WrittenRecipe",
    "read_recipe",
    "read_recipe_file",
    "read_recipe_stream",
]
