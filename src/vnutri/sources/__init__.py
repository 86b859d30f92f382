"""The sources of evidence about a dish. To add one, give it a folder and a place in SOURCES."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from vnutri.common.errors import InputError
from vnutri.sources.captions import CAPTIONS, LABEL
from vnutri.sources.contract import Case, Source
from vnutri.sources.name import NAME
from vnutri.sources.recipe import RECIPE
from vnutri.sources.scale import SCALE
from vnutri.sources.sight import SIGHT
from vnutri.sources.speech import SPEECH
from vnutri.sources.vlm import VLM

if TYPE_CHECKING:
    from vnutri.sources.evidence import Evidence

SOURCES = (NAME, RECIPE, SPEECH, CAPTIONS, VLM, SIGHT, SCALE)
"""In the order in which they are asked. Each is shown what those before it found."""
USER = Source("user", 0, True, "confirmed", "entered by you")
"""Corrections. They come afterwards, so this one is never asked."""
OPTIONAL = tuple(source.name for source in SOURCES if source.is_optional)
_BY_NAME = {source.name: source for source in (USER, LABEL, *SOURCES)}


def source_named(name: str) -> Source:
    """A stored result may name a source that this version lacks."""
    return _BY_NAME.get(name) or Source(name, len(_BY_NAME), True, name, f"from {name}")


def chosen(optional: Collection[str]) -> list[Source]:
    """Those that are always asked, and the optional ones that are named."""
    if unknown := sorted(set(optional) - set(OPTIONAL)):
        raise InputError(f"{unknown[0]!r} is not a source; choose from {', '.join(OPTIONAL)}")
    return [source for source in SOURCES if not source.is_optional or source.name in optional]


def gather(case: Case, optional: Collection[str]) -> Evidence:
    from vnutri.sources.evidence import Evidence

    evidence = Evidence()
    for source in chosen(optional):
        evidence = evidence.then(source.observe(case, evidence))
    return evidence
