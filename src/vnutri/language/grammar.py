"""The grammar of an ingredient line: which of its clauses belong to which food."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from vnutri.language.clauses import Clause, clauses_of
from vnutri.language.items import Item, Link, is_amount
from vnutri.language.tokens import Token
from vnutri.language.words import word_set

_LINKS: dict[str, Link] = {"times": "times", "plus": "plus", "and": "plus", "minus": "minus"}
_BEGIN_AN_ITEM = (",", "and", "plus", "with", "in", ")")


def read_items(tokens: Sequence[Token]) -> list[Item]:
    clauses = list(clauses_of(tokens))
    label = next(
        (i for i, clause in enumerate(clauses) if (clause.joint, clause.depth) == (":", 0)), 0
    )
    # "Pesto: 2 tbsp, made with basil" has its amount after the colon, and no label.
    is_named_first = any(c.has_food for c in clauses[:label]) and not clauses[label].has_food
    is_name = is_named_first or not any(c.has_food for c in clauses[label:])
    if is_name or any(c.has_amount for c in clauses[:label]):
        label = 0
    # Of "For the dough: 500 g flour" and "To serve: rice" only a use is kept.
    uses = [token for clause in clauses[:label] for token in clause.tokens if token.part == "use"]
    reader = _Reader()
    for i, clause in enumerate(clauses[label:], label):
        reader.read(clause, clauses[i + 1 :])
        reader.last_joint = clause.joint
    for item in reader.items:
        item.remarks += [uses] * bool(uses)
    return reader.items


@dataclass
class _Reader:
    items: list[Item] = field(default_factory=lambda: [Item()])
    aside: Clause | None = None
    """The clause that began an alternative or a piece of advice."""
    name_depth: int = 0
    is_in_purpose: bool = False
    last_joint: str = ""

    def read(self, clause: Clause, later: Sequence[Clause]) -> None:
        item = self.items[-1]
        if self.aside and clause.depth < self.aside.depth:
            self.aside = None
        if clause.depth and any(c.joint == ":" and c.depth for c in later[:1]):
            clause = replace(clause, joint="advice")  # "(vegans: use flax)"
        clause = _as_joined(item, clause)
        if self.is_in_purpose and clause.joint in ("and", "or") and not clause.has_amount:
            return  # "for brushing the tin and the pastry"
        self.is_in_purpose = False
        is_denial = clause.joint == "advice" and clause.depth > 0  # "bittersweet (not unsweetened)"
        if not (self.aside or is_denial) and _is_still_the_name(item, clause):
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
            is_of_each = not item.stated and any(token.value == "each" for token in clause.tokens)
            follows = is_of_each or not (clause.has_amount or clause.joint == "plus")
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

    def _name(self, item: Item, clause: Clause) -> None:
        tokens = clause.tokens
        if clause.joint == "or" and item.values("state"):  # "fresh or frozen peas" are fresh.
            tokens = [token for token in tokens if token.part != "state"]
        is_next = clause.joint == "" and bool(item.stated)
        item.add_measures(tokens, _LINKS.get(clause.joint, "next" if is_next else "again"))
        item.name += tokens
        self.name_depth = clause.depth

    def _ends_aside(self, clause: Clause) -> bool:
        assert self.aside is not None
        joints = (",",) if self.aside.has_amount else (",", "and")
        is_next_food = clause.joint in joints and clause.has_amount and clause.has_food
        return is_next_food and clause.depth == 0 and self.aside.joint != "advice"

    def _within_aside(self, item: Item, clause: Clause) -> None:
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
            # "1 cup flour or 120 g"
            item.add_measures([t for t in clause.tokens if t.measure and t.measure.is_mass])
        if clause.depth == 0 or clause.joint == "advice":
            item.remarks.append([token for token in clause.tokens if token.part == "use"])
        if not (is_choice or any(token.food for token in clause.tokens)):  # "(not over 5% fat)"
            item.remarks.append([token for token in clause.tokens if token.value == "fat"])

    def _is_new_item(self, item: Item, clause: Clause) -> bool:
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

    def _remark(self, item: Item, clause: Clause, is_list: bool = False) -> None:
        tokens, joint = clause.tokens, clause.joint
        if joint == "purpose" or tokens[0].part == "use":
            self.is_in_purpose = tokens[-1].part != "use"
            if tokens[0].measure and tokens[0].measure.is_standard and len(tokens) == 1:
                item.add_measures(tokens)  # "1 cup flour to 2 cups", "at 200 g"
            elif not _is_extra(item):
                item.remarks.append(_uses(clause))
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
            told = ("state", "percent", "use", "scope")
            item.remarks.append([token for token in tokens if token.part in told])
            if joint == "gloss" or (is_list and clause.depth):
                self.aside = replace(clause, joint="advice" if clause.depth else "gloss")
            return
        # "A few shavings" counts no bars of chocolate.
        is_of_other_things = any(
            token.measure
            and not token.measure.unit
            and after.part in ("plain", "unknown")
            and after.text.endswith("s")
            for token, after in pairwise(tokens)
        )
        if joint not in ("in", "with") and not (_is_about_the_work(clause) or is_of_other_things):
            # "80 g for the yolks, 70 g for the whites"
            is_more = (
                self.last_joint == "purpose"
                and bool(item.stated)
                and joint == ","
                and not clause.depth
            )
            item.add_measures(tokens, "plus" if is_more else _LINKS.get(joint, "again"))
        elif joint in ("in", "with") and not clause.depth:
            item.unread += (t for t in tokens if t.measure and t.measure.is_mass)
        marker = [replace(tokens[0], part="joint", value="plus", food=None)] * (joint == "plus")
        item.remarks.append([*marker, *tokens])


def _as_joined(item: Item, clause: Clause) -> Clause:
    """With an amount and a food of its own, a clause after "/" or "into" is one more ingredient:
    "oats 50 g / whey 30 g", "1 cup sugar creamed into 1/2 cup butter"."""
    is_whole = clause.has_food and clause.has_amount and not clause.depth
    is_named = any(token.food for token in item.name) and item.stated
    is_exact = any(token.measure and token.measure.is_standard for token in clause.tokens)
    is_mixed = clause.joint == "purpose" and is_exact and is_amount(clause.tokens[0])
    is_listed = clause.joint == "or" and clause.mark == "/"
    return (
        replace(clause, joint="and")
        if is_whole and is_named and (is_mixed or is_listed)
        else clause
    )


def _is_about_the_work(clause: Clause) -> bool:
    """A number after a verb is no amount: "cut in 4", "reserving 2 tbsp oil"."""
    lead = clause.tokens[: next((i for i, t in enumerate(clause.tokens) if t.measure), 0)]
    return any(not word_set("handling").isdisjoint(token.words) for token in lead)


def _uses(clause: Clause) -> list[Token]:
    """What is "for the" tin, the board or the grill is a film on it."""
    uses = [token for token in clause.tokens if token.part == "use"]
    last = clause.tokens[-1]
    if any(t.measure and t.measure.unit and t.measure.unit.length for t in clause.tokens):
        return uses  # "to come 1 cm up the pan"
    is_film = not word_set("surfaces").isdisjoint(last.words) and all(
        t.value == "garnish" for t in uses
    )
    return [replace(last, part="use", value="film", food=None, measure=None)] if is_film else uses


def _is_extra(item: Item) -> bool:
    """The use in "200 g flour, plus more for dusting" is not that of the 200 g."""
    last = item.remarks[-1] if item.remarks else []
    return bool(item.stated) and any(
        token.value == "plus" or token.words in (("more",), ("extra",)) for token in last
    )


def _is_still_the_name(item: Item, clause: Clause) -> bool:
    if clause.joint in ("and", ",") and item.stated and not clause.has_amount:
        # "Smith and Sons bacon", "bubbly, active starter", "garlic and herb cream cheese"
        foods = [token for token in clause.tokens if token.food]
        if foods and not any(token.food for token in item.name):
            return True
        if len(foods) > 1 and foods[-1].takes_flavour and clause.joint == "and":
            return True
    if any(t.part == "unknown" or (t.food and not t.is_weak_name) for t in item.name):
        return False
    weak = [token for token in item.name if token.food]
    # "Seeds from 1 vanilla pod", "juice and zest of a lemon"
    is_piece = all(token.other_meaning[0] == "piece" for token in weak) and not item.stated
    return not weak or is_piece or (clause.joint == "from" and clause.has_food)


def _leads_to_or(clause: Clause, later: Sequence[Clause]) -> bool:
    """ "vegetable, *beef*, or chicken stock" """
    for each in (clause, *later):
        if each.has_amount or not each.is_only_a_name or each.joint not in (",", "or"):
            return False
        if each.joint == "or":
            return True
    return False


def _is_same_family(item: Item, clause: Clause) -> bool:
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
