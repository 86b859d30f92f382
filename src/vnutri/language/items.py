"""The grammar of an ingredient line: which of its tokens belong to which food."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from vnutri.language.measures import Measure
from vnutri.language.tokens import Token
from vnutri.language.words import word_set

Link = Literal["next", "times", "plus", "minus", "again"]
"""How a measure stands to the one before: "2 400 g", "2 x 400 g", "1 cup plus 2 tbsp", and the
same amount in other words, "1 cup (120 g)"."""
_LINKS: dict[str, Link] = {"times": "times", "plus": "plus", "and": "plus", "minus": "minus"}
_BEGIN_AN_ITEM = (",", "and", "plus", "with", "in", ")")


@dataclass(frozen=True)
class Stated:
    measure: Measure
    link: Link = "again"
    scope: str = ""
    """`each`, `total`, `drained` or nothing."""


@dataclass
class Item:
    """One food of a line or a sentence, and all that is said of it."""

    name: list[Token] = field(default_factory=list)
    """The clause that names it."""
    stated: list[Stated] = field(default_factory=list)
    remarks: list[list[Token]] = field(default_factory=list)
    """Clauses after the name: "finely chopped", "for frying"."""
    glosses: list[list[Token]] = field(default_factory=list)
    """Other names for it: "(eggplant)", "such as cod"."""
    beside: list[Token] = field(default_factory=list)
    """The last of the foods that it is listed with: "chicken or *vegetable stock*"."""
    is_alternative: bool = False
    """`beside` follows an "or"."""
    follows: bool = False
    """It goes on from the item before, and shares its amount: "1 cup peas and *carrots*"."""

    @property
    def tokens(self) -> list[Token]:
        return [*self.name, *(token for remark in self.remarks for token in remark)]

    @property
    def units(self) -> set[str]:
        """Beside a number or not."""
        return {s.measure.unit.name for s in self.stated if s.measure.unit} | {
            token.value for token in self.name if token.part == "unit"
        }

    def values(self, part: str) -> list[str]:
        return [token.value for token in self.tokens if token.part == part]

    def add_measures(self, tokens: Sequence[Token], link: Link = "again") -> None:
        scope = next((token.value for token in tokens if token.part == "scope"), "")
        previous = None
        for token in tokens:
            if token.measure and (is_amount(token) or not self.stated):
                is_next = previous is not None and previous.measure is not None
                self.stated.append(Stated(token.measure, "next" if is_next else link, scope))
                link = "again"
            previous = token


@dataclass(frozen=True)
class _Clause:
    joint: str
    depth: int
    tokens: list[Token]

    @property
    def has_amount(self) -> bool:
        return any(map(is_amount, self.tokens))

    @property
    def has_food(self) -> bool:
        return any(token.food and not token.is_weak_name for token in self.tokens)

    @property
    def is_only_a_name(self) -> bool:
        """As "pecans" or "black pepper" is, and "seeds removed" is not."""
        said = {word for token in self.tokens if not token.food for word in token.words}
        names = [t for t in self.tokens if t.food and t.other_meaning[0] in ("plain", "state")]
        is_named = self.has_food or any(t.words[0] not in word_set("parts") for t in names)
        return is_named and said.isdisjoint(word_set("setting_aside"))


def is_amount(token: Token) -> bool:
    """More than an article."""
    return bool(token.measure and (token.measure.counted or token.measure.unit))


def _clauses(tokens: Sequence[Token]) -> Iterator[_Clause]:
    joint, depth, held, is_named = "", 0, list[Token](), False
    for token in tokens:
        if token.part == "joint":
            if held:
                yield from _run_together(_Clause(joint, depth, held))
                joint, held = "", []
            depth = max(depth + (token.value == "(") - (token.value == ")"), 0)
            # Of ", or" and "(for" the word tells more, and of "if using" the first.
            is_weaker = joint in ("", ",", ")", "(", ":") or token.value in ("(", ")", "gloss")
            joint = (
                token.value if is_weaker and (token.value != "," or joint in ("", ")")) else joint
            )
        elif token.part == "use" and held and is_named:
            yield from _run_together(_Clause(joint, depth, held))
            joint, held = "purpose", [token]
        else:
            held.append(token)
            is_named |= bool(token.food) or token.part == "unknown"
    if held:
        yield from _run_together(_Clause(joint, depth, held))


def _run_together(clause: _Clause) -> Iterator[_Clause]:
    """ "30g butter 20g oil" and "butter 30g oil 20g" are two clauses each."""
    tokens = clause.tokens
    foods = [i for i, token in enumerate(tokens) if token.food and not token.is_weak_name]
    amounts = [i for i, token in enumerate(tokens) if token.measure and token.measure.counted]
    between = next((i for i in amounts if foods and foods[0] < i < foods[-1]), None)
    if between is None or tokens[between - 1].words == ("of",):
        yield clause
        return
    cut = between if amounts[0] < foods[0] else between + 1
    yield replace(clause, tokens=tokens[:cut])
    yield from _run_together(_Clause(",", clause.depth, tokens[cut:]))


def read_items(tokens: Sequence[Token]) -> list[Item]:
    clauses = list(_clauses(tokens))
    label = next((i for i, clause in enumerate(clauses) if clause.joint == ":"), 0)
    if any(c.has_amount for c in clauses[:label]) or not any(c.has_food for c in clauses[label:]):
        label = 0
    # Of "For the dough: 500 g flour" and "To serve: rice" only a use is kept.
    uses = [token for clause in clauses[:label] for token in clause.tokens if token.part == "use"]
    reader = _Reader()
    for i, clause in enumerate(clauses[label:], label):
        reader.read(clause, clauses[i + 1 :])
    for item in reader.items:
        item.remarks += [uses] * bool(uses)
    return reader.items


@dataclass
class _Reader:
    items: list[Item] = field(default_factory=lambda: [Item()])
    aside: _Clause | None = None
    """The clause that began an alternative or a piece of advice."""
    name_depth: int = 0
    is_in_purpose: bool = False

    def read(self, clause: _Clause, later: Sequence[_Clause]) -> None:
        item = self.items[-1]
        if self.aside and clause.depth < self.aside.depth:
            self.aside = None
        if self.is_in_purpose and clause.joint in ("and", "or") and not clause.has_amount:
            return  # "for brushing the tin and the pastry"
        self.is_in_purpose = False
        if not self.aside and _is_still_the_name(item, clause):
            self._name(item, clause)
        elif self.aside and not self._ends_aside(clause):
            self._within_aside(item, clause)
        elif clause.joint == "or" or (clause.joint == "," and _leads_to_or(clause, later)):
            self.aside = replace(clause, joint="or")
            self._within_aside(item, self.aside)
        elif clause.joint in ("advice", "from"):
            self.aside = clause
            self._within_aside(item, clause)
        elif self._is_new_item(item, clause):
            self.aside, self.name_depth = None, clause.depth
            follows = not clause.has_amount and clause.joint != "plus"
            self.items.append(Item(follows=follows))
            self._name(self.items[-1], replace(clause, joint=""))
            item.beside = clause.tokens if follows and clause.joint == "and" else item.beside
        else:
            # Of a list of examples none stands for the whole: "nuts (pecans, almonds)".
            is_list = any(
                c.depth == clause.depth and c.joint in (",", "and") and c.has_food
                for c in later[:1]
            )
            self._remark(item, clause, is_list)

    def _name(self, item: Item, clause: _Clause) -> None:
        tokens = clause.tokens
        if clause.joint == "or" and item.values("state"):  # "fresh or frozen peas" are fresh.
            tokens = [token for token in tokens if token.part != "state"]
        is_next = clause.joint == "" and bool(item.stated)
        item.add_measures(tokens, _LINKS.get(clause.joint, "next" if is_next else "again"))
        item.name += tokens
        self.name_depth = clause.depth

    def _ends_aside(self, clause: _Clause) -> bool:
        assert self.aside is not None
        is_next_food = clause.joint in (",", "and") and clause.has_amount and clause.has_food
        return is_next_food and clause.depth == 0 and self.aside.joint != "advice"

    def _within_aside(self, item: Item, clause: _Clause) -> None:
        """What is said of an alternative holds for the item too, unless it has its own amount."""
        assert self.aside is not None
        is_choice = self.aside.joint != "advice"
        if is_choice and any(token.food for token in clause.tokens):
            if self.aside.joint == "or" and clause.joint in ("or", ",") and clause.has_food:
                item.beside, item.is_alternative = clause.tokens, True
                item.glosses += [clause.tokens] * (not any(token.food for token in item.name))
        elif (
            is_choice
            and clause.joint not in ("or", "advice")
            and not (self.aside.has_amount or self.aside.depth)
        ):
            self._remark(item, clause)
            return
        elif is_choice and clause.joint == "or" and not self.aside.has_food:
            item.add_measures(clause.tokens)  # "1 cup flour or 120 g"
        if clause.depth == 0 or clause.joint == "advice":
            item.remarks.append([token for token in clause.tokens if token.part == "use"])

    def _is_new_item(self, item: Item, clause: _Clause) -> bool:
        if clause.joint not in _BEGIN_AN_ITEM or clause.tokens[0].part == "use":
            return False
        if _is_about_the_work(clause):
            return False
        is_level = clause.depth <= self.name_depth
        if not clause.has_amount:
            is_listed = clause.joint in (",", "and", "plus") and is_level
            return is_listed and clause.is_only_a_name and not _is_same_family(item, clause)
        is_named = any(token.food or token.part == "unknown" for token in clause.tokens)
        if clause.joint in ("plus", "and") and is_named:
            return clause.has_food or any(token.food for token in clause.tokens) or is_level
        is_again = _is_same_family(item, clause) and not is_amount(clause.tokens[0])
        is_first = is_amount(clause.tokens[0]) and clause.tokens[-1].part == "unknown"
        is_food = clause.has_food or clause.is_only_a_name or (is_first and clause.joint == ",")
        return is_level and is_food and not is_again

    def _remark(self, item: Item, clause: _Clause, is_list: bool = False) -> None:
        tokens, joint = clause.tokens, clause.joint
        if joint == "purpose" or tokens[0].part == "use":
            self.is_in_purpose = tokens[-1].part != "use"
            if tokens[0].measure and tokens[0].measure.is_standard and len(tokens) == 1:
                item.add_measures(tokens)  # "1 cup flour to 2 cups", "at 200 g"
            elif not _is_extra(item):
                item.remarks.append([token for token in tokens if token.part == "use"])
            elif any(token.value == "frying" for token in tokens):
                self.items.append(Item(name=item.name, remarks=[tokens[:1]]))
            return
        if joint == ")" and clause.has_food and not clause.has_amount:
            item.name += tokens  # "coconut (light) milk"
            return
        is_gloss = joint == "gloss" or joint == "(" or (joint == "," and not clause.depth)
        if is_gloss and (clause.is_only_a_name or joint == "gloss"):
            is_unnamed = all(token.is_weak_name for token in item.name if token.food)
            item.glosses += [tokens] * (is_unnamed or not is_list)
            if joint != "gloss" and (not item.stated or _is_same_family(item, clause)):
                item.add_measures(tokens)
            item.remarks.append([t for t in tokens if t.part in ("state", "percent", "use")])
            if joint == "gloss" or (is_list and clause.depth):
                self.aside = replace(clause, joint="advice" if clause.depth else "gloss")
            return
        if joint not in ("in", "with") and not _is_about_the_work(clause):
            item.add_measures(tokens, _LINKS.get(joint, "again"))
        marker = [replace(tokens[0], part="joint", value="plus", food=None)] * (joint == "plus")
        item.remarks.append([*marker, *tokens])


def _is_about_the_work(clause: _Clause) -> bool:
    """A number after a verb is no amount: "cut in 4", "reserving 2 tbsp oil"."""
    lead = clause.tokens[: next((i for i, t in enumerate(clause.tokens) if t.measure), 0)]
    return any(not word_set("handling").isdisjoint(token.words) for token in lead)


def _is_extra(item: Item) -> bool:
    """The use in "200 g flour, plus more for dusting" is not that of the 200 g."""
    last = item.remarks[-1] if item.remarks else []
    return bool(item.stated) and any(
        token.value == "plus" or token.words in (("more",), ("extra",)) for token in last
    )


def _is_still_the_name(item: Item, clause: _Clause) -> bool:
    if clause.joint == "and" and item.stated and not clause.has_amount:
        # "Smith and Sons bacon", "garlic and herb cream cheese"
        foods = [token for token in clause.tokens if token.food]
        if foods and not any(token.food for token in item.name):
            return True
        if len(foods) > 1 and foods[-1].takes_flavour:
            return True
    if any(t.part == "unknown" or (t.food and not t.is_weak_name) for t in item.name):
        return False
    weak = [token for token in item.name if token.food]
    # "Seeds from 1 vanilla pod", "juice and zest of a lemon"
    is_piece = all(token.other_meaning[0] == "piece" for token in weak) and not item.stated
    return not weak or is_piece or (clause.joint == "from" and clause.has_food)


def _leads_to_or(clause: _Clause, later: Sequence[_Clause]) -> bool:
    """ "vegetable, *beef*, or chicken stock" """
    for each in (clause, *later):
        if each.has_amount or not each.is_only_a_name or each.joint not in (",", "or"):
            return False
        if each.joint == "or":
            return True
    return False


def _is_same_family(item: Item, clause: _Clause) -> bool:
    own, other = (
        {t.food.family for t in tokens if t.food} for tokens in (item.name, clause.tokens)
    )
    is_generic = any(t.food and t.food.name == t.food.family for t in (*item.name, *clause.tokens))
    return (
        bool(other)
        and other <= own
        and (is_generic or clause.joint == "(")
        and clause.joint != "plus"
    )
