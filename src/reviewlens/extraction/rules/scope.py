"""What negations, "too" and wishes do to the words after them in a clause."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewlens.extraction.rules.grammar import Grammar
from reviewlens.extraction.rules.lexicon import Orientation

_NEGATED_REACH = 4


class Modifier(NamedTuple):
    start: int
    end: int
    kind: str


class Modified(NamedTuple):
    first: int
    """The token at which the opinion words start, with the modifiers straight before them."""
    orientation: Orientation
    is_negated: bool
    rules: list[str]


class Scope:
    """The modifiers of one clause that no opinion word has used yet."""

    def __init__(self, grammar: Grammar, words: Sequence[str]) -> None:
        self._grammar, self._words = grammar, words
        self.modifiers: list[Modifier] = []
        self._negated_to = -1

    def pass_word(self, place: int) -> None:
        """A new clause ends a negation, and so does the verb of "no drip lid is handy"."""
        grammar, word = self._grammar, self._words[place]
        is_new_clause = word in grammar.opening and self._words[place - 1] not in grammar.thinking
        ends_noun = word in grammar.being and any(
            self._words[modifier.start] in grammar.lacking for modifier in self.modifiers
        )
        if is_new_clause or ends_noun:
            self.modifiers.clear()

    def is_complaint(self, place: int, tag: str) -> bool:
        """A word with no orientation, straight after "too", or a verb such as "work" negated."""
        _, end, kind = self.modifiers[-1]
        if kind == "too":
            return end == place and tag in ("adjective", "adverb")
        return kind == "negation" and place - end < 2 and self._words[place] in self._grammar.verbs

    def negation_before(self, place: int) -> Modifier | None:
        """The first of an odd number close before it."""
        near = [
            modifier
            for modifier in self.modifiers
            if modifier.kind == "negation" and place - modifier.end < _NEGATED_REACH
        ]
        return (
            near[0] if len(near) % 2 and not self._is_utmost(near[0].end, near[0].start) else None
        )

    def apply(
        self, place: int, end: int, tag: str, orientation: Orientation, is_sure: bool
    ) -> Modified:
        """Uses the modifiers up, but a negation goes on through "doesn't work properly"."""
        near = [own for own in self.modifiers if place - own.end < self._grammar.reach]
        self.modifiers.clear()
        first, rules = place, []
        for modifier in reversed(near):
            first = modifier.start if first - modifier.end < 2 else first
        negations = sum(
            own.kind == "negation" and not self._is_utmost(place, own.start) for own in near
        ) or int(first == self._negated_to and tag != "adjective")
        may_turn = orientation.depends_on_context or orientation.sign <= 0 or not is_sure
        if may_turn and any(own.kind == "too" and place - own.end < 2 for own in near):
            orientation = Orientation(-1)
            rules.append("too")
        if any(own.kind == "wish" for own in near):
            orientation, negations = Orientation(-1), 0
            rules.append("a wish")
        if negations:
            rules.append(f"{negations} negation{'s' * (negations > 1)}")
        if negations % 2:
            orientation = orientation._replace(sign=-orientation.sign or -1)
            self._negated_to = end
        return Modified(first, orientation, negations % 2 == 1, rules)

    def _is_utmost(self, place: int, negation: int) -> bool:
        """As in "couldn't be happier" and "can't praise it enough", where nothing is negated."""
        grammar, words = self._grammar, self._words
        is_unable = not grammar.able.isdisjoint(words[max(negation - 1, 0) : negation + 1])
        return is_unable and not grammar.utmost.isdisjoint(words[max(place - 1, 0) : place + 4])
