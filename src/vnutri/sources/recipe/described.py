"""A video's description as its recipe, where it holds a list."""

from dataclasses import replace
from pathlib import Path

from vnutri.common.errors import InputError, printable
from vnutri.common.provenance import FileId
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes import NoListError, WrittenRecipe, read_recipe
from vnutri.media.descriptions import description_files, read_description
from vnutri.selection.footage import Footage

_FEWEST_LINES, _FEWEST_AMOUNTS = 3, 2
_LEAST_READ_SHARE = 0.6
_LEAST_SHOWN_SHARE = 0.6
"""Of the footage. A description is of the whole video, which may show several dishes."""


def described_recipe(footage: Footage, lexicon: Lexicon) -> tuple[WrittenRecipe | None, list[str]]:
    """With what to tell the user. A description that cannot be used never stops an estimate."""
    found: list[WrittenRecipe] = []
    notes: list[str] = []
    for video in footage.paths:
        for path in description_files(video):
            try:
                if recipe := _listed_in(path, lexicon):
                    found.append(recipe)
                    break
            except InputError as error:
                cause = str(error).removeprefix(f"{printable(str(path))}: ")
                notes.append(f"{printable(path.name)} is not used: {cause}.")
    if not found:
        return None, notes
    name = found[0].files[0].name
    if any(recipe.phrases != found[0].phrases for recipe in found):
        return None, [f"The videos' descriptions hold different lists, so none is used: {name}."]
    if _shown_share(footage) < _LEAST_SHOWN_SHARE:
        return None, [f"The list in {name} is not used, since this is only a part of the video."]
    return found[0], [f"The ingredients are taken from the video's description, in {name}."]


def _listed_in(path: Path, lexicon: Lexicon) -> WrittenRecipe | None:
    description = read_description(path)
    try:
        recipe = read_recipe(description.text, lexicon, description.title)
    except NoListError:
        return None
    read = {listed.line for listed in recipe.phrases}
    lines = read | set(recipe.not_understood)
    measured = {listed.line for listed in recipe.phrases if listed.phrase.amount}
    if len(lines) < _FEWEST_LINES:
        return None
    if not recipe.is_english and sum(line[:1].isdigit() for line in lines) >= _FEWEST_AMOUNTS:
        raise InputError("its list is not in English")
    # Names alone may be the titles of other videos.
    if not recipe.is_english or not (recipe.is_announced or len(measured) >= _FEWEST_AMOUNTS):
        return None
    if len(read) < _LEAST_READ_SHARE * len(lines):
        raise InputError("too few of its lines are understood")
    return replace(recipe, files=(FileId.of(path),))


def _shown_share(footage: Footage) -> float:
    if not footage.start_s and footage.end_s is None:
        return 1.0
    whole_s = sum(part.video.duration_s for part in footage.cook.parts)
    return footage.cook.duration_s / whole_s if whole_s else 1.0
