"""The words around an opinion that may show its subject."""

from collections.abc import Container, Sequence

from reviewlens.aspects.mentions import Mention, clause_words

Words = Sequence[str]

_NEARBY = 8
LONG_CLAUSE = 100


def surroundings(
    mentions: Sequence[Mention], is_general: Sequence[bool], pruned: Container[str]
) -> tuple[list[Words], list[Words]]:
    """Each one's clause, and the part of its sentence that is near it."""
    clauses: list[Words] = []
    nearby: list[Words] = []
    for mention, general in zip(mentions, is_general, strict=True):
        clause = near = clause_words(mention.clause, mention.language)
        is_pruned = mention.feature.key in pruned
        if not ((general or is_pruned) and mention.shares_sentence):
            before, own, after = (
                clause_words(text, mention.language)
                for text in (mention.before, mention.quote, mention.after)
            )
            near = [*before[-_NEARBY:], *own, *after[:_NEARBY]]
        elif mention.shares_clause or len(mention.clause) > LONG_CLAUSE:
            # "Would recommend" is not on whatever else is judged, as in a text with no stops.
            clause = near = mention.opinion.words
        # "This speaker is light" is not on sound.
        left_out = mention.feature.words if is_pruned else ()
        clauses.append([word for word in clause if word not in left_out])
        nearby.append([word for word in near if word not in left_out])
    return clauses, nearby
