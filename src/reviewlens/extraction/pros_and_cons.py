"""Pros and Cons, as columns or as sections of a text (Liu, Hu and Cheng, 2005).

The heading gives its polarity to bare features and to neutral or unsure opinions. A clear opposite
reading keeps its own, and "None" or "No Negative" is no opinion at all.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from reviewlens.records import Field, Opinion, Polarity, Span
from reviewlens.text.language import Language

_CLEAR = 0.6
_BARE_CONFIDENCE = 0.6
_LONGEST_BARE_SEGMENT = 4
_OF_FIELD: dict[Field, Polarity] = {"pros": "positive", "cons": "negative"}

# A heading may be run into the sentence before it ("...soundCons:"), as exports lose line breaks.
_HEADING = re.compile(
    r"(?:(?<![^\W\d_])(?=[a-zA-Z])|(?<=[a-z])(?=[A-Z]))"
    r"(?i:(?P<positive>pro'?s|positives|advantages)|(?P<negative>con'?s|negatives|disadvantages)"
    r"|verdict|conclusion|summary|overall|bottom line|update|edit)"
    r"(?: ?[:=–-]+| *\n|(?= ?1[.)]))"
    r"|(?:(?P<negative_zh>缺[点點]|不足(?:之处)?|最不[满滿]意(?:的一[点點])?)"
    r"|(?P<positive_zh>[优優][点點]|最[满滿]意(?:的一[点點])?)|[总總][结結]) ?[:：】]"
    r"|【[^【】]{1,20}?(?<![优優缺][点點])(?<!一[点點])(?<![满滿]意)(?<!不足)】"
)
_SEGMENT = re.compile(
    r"(?:(?!\b(?:and|but)\b|\s-\s)[^,.;!?\n•*&，。；！？、])+|and|but", re.IGNORECASE
)
_PIECE = re.compile(r"[^\W\d_]+")
_NOTHING = re.compile(
    r"\W*(?:(?:absolutely|really|honestly|there (?:is|are|was|were)|i have|so far)\s+)?"
    r"(?:none|nothing|nil|n/?a|no|not (?:much|many|any|really|a thing)"
    r"|no (?:real |major |big )?(?:negatives?|positives?|cons?|pros?|complaints?|issues?|problems?"
    r"|downsides?|comments?)|(?:i )?can ?(?:not|'? ?t) (?:think of|find) any(?:thing)?"
    r"|(?:暂时?|目前|基本上?)?[还都]?(?:无|没有?|[没未]有?发现)(?:什么)?(?:缺点|不满意|不足)?的?(?:地方)?)"
    r"(?:\s+(?:at all|really|so far|yet|much|whatsoever|in particular|that i can think of"
    r"|comes to mind|to (?:report|mention|say|dislike|complain about)))*\W*",
    re.IGNORECASE,
)


def with_pros_and_cons(
    field: Field, text: str, opinions: list[Opinion], language: Language
) -> list[Opinion]:
    sections = list(_sections(field, text))
    if not sections:
        return opinions
    segments = [
        (Span(*segment.span()), polarity)
        for section, polarity in sections
        for segment in _SEGMENT.finditer(text, *section)
    ]
    starts = [segment.start for segment, _ in segments]
    in_heading = {at for heading in _HEADING.finditer(text) for at in range(*heading.span())}
    result, judged = [], set[int]()
    for opinion in opinions:
        spans = [span for span in (opinion.words, opinion.feature) if span]
        places = [bisect_right(starts, span.start) - 1 for span in spans]
        for place, span in zip(places, spans, strict=True):
            judged.update(range(place, bisect_right(starts, span.end - 1)))
        if places[0] < 0 or spans[0].start > segments[places[0]][0].end:
            if not in_heading.issuperset(range(*spans[0])):
                result.append(opinion)
        elif not _is_nothing(segments[places[0]][0].of(text), language):
            result.append(_under_heading(opinion, segments[places[0]][1]))
    for place, (segment, polarity) in enumerate(segments):
        if place not in judged and (feature := _bare_feature(text, segment, language)):
            result.append(Opinion(feature, None, polarity, _BARE_CONFIDENCE))
    return result


def _sections(field: Field, text: str) -> Iterator[tuple[Span, Polarity]]:
    start, polarity = 0, _OF_FIELD.get(field)
    for heading in _HEADING.finditer(text):
        if polarity:
            yield Span(start, heading.start()), polarity
        named: dict[str, Polarity] = {"pos": "positive", "neg": "negative"}
        start, polarity = (
            heading.end(),
            named.get((heading.lastgroup or "")[:3], _OF_FIELD.get(field)),
        )
    if polarity:
        yield Span(start, len(text)), polarity


def _is_nothing(segment: str, language: Language) -> bool:
    return len(segment) < 80 and bool(_NOTHING.fullmatch(language.plain(segment).text))


def _under_heading(opinion: Opinion, polarity: Polarity) -> Opinion:
    is_clear = opinion.polarity != "neutral" and opinion.confidence >= _CLEAR
    return opinion if is_clear else replace(opinion, polarity=polarity)


def _bare_feature(text: str, segment: Span, language: Language) -> Span | None:
    """A short segment that is only a noun phrase: "the location"."""
    phrase = segment.of(text)
    if len(phrase) > 60 or _is_nothing(phrase, language):
        return None
    words = [word for word in language.term_words(phrase) if not word.isdigit()]
    tags = language.parts_of_speech(words)
    if not 0 < len(words) <= _LONGEST_BARE_SEGMENT or tags[-1] != "noun" or "other" in tags:
        return None
    pieces = [
        piece
        for piece in _PIECE.finditer(text, *segment)
        if piece[0].lower() not in language.stop_words
    ]
    return Span(pieces[0].start(), pieces[-1].end()) if pieces else None
