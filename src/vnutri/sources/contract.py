"""What a source of evidence is. It imports nothing heavy, so that `--help` can list them."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vnutri.language.lexicon import Lexicon
    from vnutri.language.recipes import WrittenRecipe
    from vnutri.networks.vlm import VlmChoice
    from vnutri.selection.footage import Footage
    from vnutri.sources.evidence import Evidence


@dataclass(frozen=True)
class Case:
    """What the user gave."""

    lexicon: Lexicon
    footage: Footage | None = None
    recipe: WrittenRecipe | None = None
    dish: str | None = None
    """What the user calls it. It may be no food's name, such as "monday-dinner"."""
    vlm: VlmChoice | None = None
    recipe_notes: tuple[str, ...] = ()
    """Of a recipe that was looked for beside the footage: where it is from, or why it is unused."""


@dataclass(frozen=True)
class Source:
    name: str
    rank: int
    """An amount from a source of a lower rank replaces one from a higher."""
    can_measure: bool
    """If not, its amounts are judged by eye, and are still asked about."""
    evidence_words: str
    """How a row says that this source observed it."""
    amount_words: str = ""
    module: str | None = None
    """It has `observe(case, earlier: Evidence) -> Evidence`, and is imported when it is asked."""
    is_optional: bool = False
    """Whether `--without` can leave it out."""
    is_a_likeness: bool = False
    """It says what a picture looks like, so its foods count only if they are likely."""
    is_the_cooks_word: bool = False
    """The cook names foods through it, so few go in that it does not report."""
    is_deliberate: bool = False
    """What it names is meant to go in, unlike much of what is said in passing."""
    is_complete: bool = False
    """It lists the whole dish. What others add is pointed out, but not counted."""
    models: tuple[str, ...] = ()
    """The pretrained ones that it may use."""
    reads_subtitles: bool = False

    def observe(self, case: Case, earlier: Evidence) -> Evidence:
        assert self.module is not None
        evidence: Evidence = import_module(self.module).observe(case, earlier)
        return evidence
