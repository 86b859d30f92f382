"""What was said so far, and the ways in which later words look back at it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from vnutri.foods.table import Food
from vnutri.language.items import Item, Stated
from vnutri.language.talk.sentences import Sentence
from vnutri.language.tokens import Part, Token
from vnutri.language.words import words

Use = Literal["used", "negated", "alternative", "aside", "discarded", "replaced", "made"]
# How many characters may stand between two things for one to be about the other.
NEXT_TO, AT_ONCE, CLOSE, IN_REACH = 12, 24, 70, 160
_CONTEXT_CHARS, _MOST_REMEMBERED = 110, 200


@dataclass(eq=False)
class Place:
    sentence: Sentence
    start: int
    end: int

    @property
    def before(self) -> str:
        return self.sentence.text[max(0, self.start - _CONTEXT_CHARS) : self.start]

    @property
    def after(self) -> str:
        return self.sentence.text[self.end : self.end + _CONTEXT_CHARS]

    @property
    def lead(self) -> str:
        """Its own words, and the few before them."""
        return self.sentence.text[max(0, self.start - AT_ONCE) : self.end]

    def follows(self, earlier: Place, reach: int) -> bool:
        return (
            0 <= self.sentence.offset + self.start - earlier.sentence.offset - earlier.end <= reach
        )

    def since(self, earlier: Place) -> str:
        """The words between the two, as far as they are in their own sentences."""
        if self.sentence is earlier.sentence:
            return self.sentence.text[earlier.end : self.start]
        return f"{earlier.after} {self.before}"


@dataclass(eq=False)
class Spoken(Place):
    """An amount, where it stands in its sentence."""

    item: Item
    quote: str
    """The amount, the food and the words that describe it. A quote is stored and handed on, and
    anything else that was said may be private."""
    use: Use = field(default="used", kw_only=True)

    @property
    def is_counted(self) -> bool:
        """With more than an article."""
        return any(stated.measure.counted or stated.measure.unit for stated in self.item.stated)

    @property
    def is_exact(self) -> bool:
        return any(stated.measure.is_standard for stated in self.item.stated[:1])

    @property
    def is_mass(self) -> bool:
        return any(stated.measure.is_mass for stated in self.item.stated[:1])

    @property
    def is_bare(self) -> bool:
        """A number without a unit."""
        return len(self.item.stated) == 1 and not self.item.units

    def tell(self, part: Part, value: str) -> None:
        """As if a recipe had this after the food's name."""
        self.item.remarks = [*self.item.remarks, [Token(part, words(value), -1, -1, value, value)]]


@dataclass(eq=False)
class Said(Spoken):
    """A food, with or without an amount."""

    food: Food
    is_called_out: bool = False
    """"Pork. Cinnamon. Bay leaf." is how a quick video lists what goes in."""
    is_more: bool = False
    is_on_each: bool = False
    is_second: bool = False
    """The food was measured just before, and no word such as "another" explains it."""
    times: float = 1.0
    doubts: list[str] = field(default_factory=list)

    def take_amount(self, source: Spoken, times: float = 1.0) -> None:
        """A number alone keeps the unit that it corrects: "200 g, sorry, 150"."""
        stated, own = source.item.stated, self.item.stated
        units = [token for token in source.item.name if token.part == "unit"]
        if own and source.is_bare:
            count = replace(own[0].measure, count=stated[0].measure.count, counted=True)
            stated = [replace(own[0], measure=count), *own[1:]]
        names = [token for token in self.item.name if not token.measure]
        self.item = replace(self.item, name=[*units, *names], stated=stated)
        self.times = times * (source.times if isinstance(source, Said) else 1)
        if not isinstance(source, Said):
            self.add_remarks(source)

    def add_remarks(self, source: Spoken) -> None:
        self.item.remarks = [*self.item.remarks, *source.item.remarks]
        self.quote = f"{self.quote} … {source.quote}"

    def again(self, where: Place, stated: list[Stated], times: float = 1.0) -> Said:
        item = replace(self.item, stated=stated)
        return Said(
            where.sentence,
            where.start,
            where.end,
            item,
            self.quote,
            self.food,
            is_more=True,
            times=times,
        )

    @property
    def things(self) -> float:
        """How many there are, where several were counted: 4 of "4 salmon fillets"."""
        measure = self.item.stated[0].measure if self.item.stated else None
        if measure is None or measure.is_standard or (measure.unit and measure.unit.ml):
            return 0.0
        is_flavouring = self.food.kind in ("spice", "herb") or self.food.family == "garlic"
        is_several = measure.count > 1 and not self.is_on_each
        return measure.count * self.times * (is_several and not is_flavouring)


@dataclass(eq=False)
class Marker(Place):
    """Words that take back, repeat or change something. data/prose.toml has the kinds."""

    kind: str
    groups: dict[str, str]
    times: float


@dataclass
class Thread:
    foods: list[Said] = field(default_factory=list)
    markers: dict[str, Marker] = field(default_factory=dict)
    """The latest of each kind that has not been used up."""
    waiting: Spoken | None = None
    """An amount whose food may still come."""
    servings: float | None = None
    changes: int = 0
    """How often later words have been applied to earlier ones, in this sentence."""
    unread: list[str] = field(default_factory=list)
    """Amounts that were given to no food."""

    def recent(self) -> Iterator[Said]:
        """The latest first."""
        return reversed(self.foods[-_MOST_REMEMBERED:])

    def used(self, test: Callable[[Said], object] = bool) -> Iterator[Said]:
        return (said for said in self.recent() if said.use == "used" and test(said))

    def latest(self, test: Callable[[Said], object] = bool) -> Said | None:
        return next(self.used(test), None)

    def measured(self, family: str | None = None) -> Said | None:
        return self.latest(lambda said: said.item.stated and family in (None, said.food.family))

    def marker(self, place: Place, reach: int, *kinds: str) -> Marker | None:
        """One of these kinds that ends so near before `place`."""
        found = (self.markers.get(kind) for kind in kinds)
        return next((marker for marker in found if marker and place.follows(marker, reach)), None)

    def take(self, place: Place, reach: int, *kinds: str) -> Marker | None:
        marker = self.marker(place, reach, *kinds)
        return self.markers.pop(marker.kind) if marker else None

    def supposed(self, later: Spoken) -> Said | None:
        """The butter of "the recipe says 200 g of butter, but I am using ..."."""
        supposed, turn = self.markers.get("supposed"), self.marker(later, CLOSE, "really")
        if not (supposed and turn):
            return None
        return self.latest(lambda said: said.follows(supposed, CLOSE) and turn.follows(said, CLOSE))

    def doubt(self, doubt: str) -> None:
        if last := self.measured():
            last.doubts.append(doubt)
