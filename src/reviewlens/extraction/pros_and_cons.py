"""Pros and Cons, as columns or as sections of a text (Liu, Hu and Cheng, 2005).

The heading gives its polarity to bare features and to neutral or unsure opinions. A clear opposite
reading keeps its own, and "None" or "No Negative" is no opinion at all.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from reviewlens.extraction.engine import Engine
from reviewlens.records import Field, Notes, Opinion, Polarity, Span
from reviewlens.text.language import Language

BARE_CONFIDENCE = 0.6
_LONGEST_BARE_SEGMENT = 4
_OF_FIELD: dict[Field, Polarity] = {"pros": "positive", "cons": "negative"}

_HEADING = re.compile(
    r"\b(?:(?P<positive>pro'?s|positives|advantages)"
    r"|(?P<negative>con'?s|negatives|disadvantages)"
    r"|verdict|conclusion|summary|overall|bottom line|update|edit)"
    r"(?: ?[:=–-]+| ?\n|(?=\W{0,2}1[.)]))"
    r"|【?(?:(?P<negative_zh>缺点|不足(?:之处)?|最不满意(?:的一点|的地方)?)"
    r"|(?P<positive_zh>优点|最满意(?:的一点|的地方)?)|总结) ?[:：】]"
    r"|【[^【】]{1,20}】",
    re.IGNORECASE,
)
_END_OF_SECTION = re.compile(
    r"\n\s?\n|\b(?:overall|all in all|in short)\b|总的|总体|总之", re.IGNORECASE
)
_LONGEST_OPEN_SECTION = 300
_MAY_HAVE_HEADING = re.compile("pro'?s|con'?s|tives|antages|[点足意]").search
_SEGMENT = re.compile(
    r"(?:(?!\b(?:and|but)\b|\s-\s)[^,.;!?\n•*&，。；！？、])+|and|but", re.IGNORECASE
)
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
    field: Field, text: str, opinions: list[Opinion], language: Language, engine: Engine
) -> list[Opinion]:
    """`opinions` are what `engine` read in the plain `text`."""
    if field not in _OF_FIELD and not _MAY_HAVE_HEADING(text.lower()):
        return opinions
    segments = [
        (span, polarity)
        for part, polarity in _sections(field, text)
        for span in segments_of(text, part)
    ]
    starts = [segment.start for segment, _ in segments]
    in_heading = {at for heading in _HEADING.finditer(text) for at in range(*heading.span())}
    result, found, touched = [], defaultdict(list), set[int]()
    for opinion in opinions:
        spans = [span for span in (opinion.words, opinion.feature) if span]
        if spans[0].start in in_heading:
            continue
        for span in spans:
            touched.update(
                range(bisect_right(starts, span.start) - 1, bisect_left(starts, span.end))
            )
        place = bisect_right(starts, spans[0].start) - 1
        if place >= 0 and spans[0].start <= segments[place][0].end:
            found[place].append(opinion)
        else:
            result.append(opinion)
    for place, (segment, polarity) in enumerate(segments):
        if found[place] or place not in touched:
            own = _in_segment(text, segment, polarity, found[place], language, engine)
            result += [_under_heading(opinion, polarity) for opinion in own]
    return result


def segments_of(text: str, section: Span) -> Iterator[Span]:
    """Cut at commas, full stops, bullets, "and" and "but"."""
    for match in _SEGMENT.finditer(text, *section):
        if match[0].lower() not in ("and", "but"):
            yield Span(*match.span())


def is_nothing(segment: str) -> bool:
    return len(segment) < 80 and _NOTHING.fullmatch(segment) is not None


def _in_segment(
    text: str,
    segment: Span,
    polarity: Polarity,
    found: list[Opinion],
    language: Language,
    engine: Engine,
) -> list[Opinion]:
    words = segment.of(text)
    if is_nothing(words):
        return []
    if all(segment.start <= o.extent.start and o.extent.end <= segment.end for o in found):
        inside = [opinion.moved(lambda span: span.shifted(-segment.start)) for opinion in found]
        if (again := engine.read_segment(words, polarity, inside, language)) is not None:
            return [opinion.moved(lambda span: span.shifted(segment.start)) for opinion in again]
    if not found and (feature := _bare_feature(words, language)):
        return [Opinion(feature.shifted(segment.start), None, polarity, BARE_CONFIDENCE)]
    return found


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
        # Nothing marks the end of a text's last section, and a verdict often follows it.
        end = None if field in _OF_FIELD else _END_OF_SECTION.search(text, start + 2)
        limit = len(text) if field in _OF_FIELD else min(len(text), start + _LONGEST_OPEN_SECTION)
        yield Span(start, min(end.start(), limit) if end else limit), polarity


def _under_heading(opinion: Opinion, polarity: Polarity) -> Opinion:
    notes = opinion.notes or Notes()
    is_unsure = notes.is_unsure or notes.context_word or not opinion.words
    if not is_unsure and opinion.polarity != "neutral":
        return opinion
    heading = f"{polarity} as it stands under {'Pros' if polarity == 'positive' else 'Cons'}"
    explanation = "; ".join(filter(None, [notes.explanation, heading]))
    return replace(
        opinion, polarity=polarity, notes=notes._replace(explanation=explanation, context_word=None)
    )


def _bare_feature(segment: str, language: Language) -> Span | None:
    """A short segment that is only a noun phrase: "the location"."""
    tokens = [
        token
        for token in language.tokens(segment[:100])
        if token[0].isalpha() and token[0] not in language.stop_words
    ]
    tags = language.parts_of_speech([word for word, _, _ in tokens])
    if not 0 < len(tokens) <= _LONGEST_BARE_SEGMENT or tags[-1] != "noun" or "other" in tags:
        return None
    return Span(tokens[0][1], tokens[-1][2])
