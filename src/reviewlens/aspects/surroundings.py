"""The words around an opinion that may show its subject."""

from collections.abc import Container, Sequence

from reviewlens.aspects.anchors import as_meant
from reviewlens.aspects.mentions import Mention, clause_words

Words = Sequence[str]

_NEARBY = 8
LONG_CLAUSE = 100


def surroundings(
    mentions: Sequence[Mention], is_general: Sequence[bool], pruned: Container[str]
) -> tuple[list[Words], list[Words], list[Words]]:
    """Each one's clause, the part of its sentence that is near it, and its sentence."""
    found: tuple[list[Words], list[Words], list[Words]] = [], [], []
    for mention, general in zip(mentions, is_general, strict=True):
        before, own, after, clause = (
            clause_words(text, mention.language)
            for text in (mention.before, mention.quote, mention.after, mention.clause)
        )
        near = clause
        is_pruned = mention.feature.key in pruned
        if not ((general or is_pruned) and mention.shares_sentence):
            near = [*before[-_NEARBY:], *own, *after[:_NEARBY]]
        elif mention.shares_clause or len(mention.clause) > LONG_CLAUSE:
            # "Would recommend" is not on whatever else is judged, as in a text with no stops.
            clause = near = mention.opinion.words
        # "This speaker is light" is not on sound.
        left_out = mention.feature.words if is_pruned else ()
        for kept, words in zip(found, (clause, near, (*before, *own, *after)), strict=True):
            kept.append(as_meant([word for word in words if word not in left_out], mention.opinion))
    return found
