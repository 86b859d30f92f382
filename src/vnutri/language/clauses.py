"""A line's tokens, parted at its commas, brackets and joining words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vnutri.language.items import is_amount
from vnutri.language.tokens import Token
from vnutri.language.words import word_set


@dataclass(frozen=True)
class Clause:
    joint: str
    depth: int
    tokens: list[Token]
    mark: str = ""
    """The word or sign that stands just before it."""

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


def clauses_of(tokens: Sequence[Token]) -> Iterator[Clause]:
    joint, mark, depth, held, is_named = "", "", 0, list[Token](), False
    for token in tokens:
        if token.part == "joint":
            if held:
                yield from _run_together(Clause(joint, depth, held, mark))
                joint, held = "", []
            mark = token.text
            depth = max(depth + (token.value == "(") - (token.value == ")"), 0)
            # Of ", or" and "(for" the word tells more, and of "if using" the first.
            is_weaker = joint in ("", ",", ")", "(", ":") or token.value in ("(", ")", "gloss")
            joint = (
                token.value if is_weaker and (token.value != "," or joint in ("", ")")) else joint
            )
        elif token.part == "use" and held and is_named:
            yield from _run_together(Clause(joint, depth, held, mark))
            joint, held = "purpose", [token]
        else:
            held.append(token)
            is_named |= bool(token.food) or token.part == "unknown"
    if held:
        yield from _run_together(Clause(joint, depth, held, mark))


def _run_together(clause: Clause) -> Iterator[Clause]:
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
    yield from _run_together(Clause(",", clause.depth, tokens[cut:]))
