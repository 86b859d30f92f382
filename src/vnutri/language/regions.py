"""Whose cups, spoons and pints a recipe or a cook means."""

import re

from vnutri.language.measures import AMERICAN
from vnutri.language.words import language


def region_of(text: str) -> str:
    """Of tidy text. It is American unless the text says otherwise, or its words show it."""
    for region, rule in language()["region_said"].items():
        if re.search(rule.replace("\n", ""), text):
            return str(region)
    signs = {
        region: len(set(re.findall(rf"\b(?:{'|'.join(map(str.strip, said.split(',')))})", text)))
        for region, said in language()["region_shown"].items()
    }
    is_metric = re.search(r"\d ?(g|kg|ml|grams?|kilos?)\b", text) and not re.search(
        r"\bcups?\b", text
    )
    if signs["imperial"] + bool(is_metric) > signs[AMERICAN]:
        return "imperial"
    return AMERICAN
