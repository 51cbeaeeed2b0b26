"""Gives a study's aspects their topics again, when the table of topic vectors has changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reviewlens.aspects.anchors import embed_texts
from reviewlens.aspects.discovery import empty_grouping
from reviewlens.aspects.grouping import Aspect, Grouping
from reviewlens.aspects.matrices import Vectors, unit
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.own_aspects import OwnAspects, grouping_of
from reviewlens.aspects.promotion import EXAMPLES


def renewed(grouping: Grouping, own: OwnAspects | None, mentions: Sequence[Mention]) -> Grouping:
    """Names, places and features stay. `mentions` show how the features are written."""
    given = {a.name: a.topics for a in (grouping_of(own) if own else empty_grouping()).aspects}
    written = Counter(mention.feature for mention in mentions).most_common()

    def topics_of(aspect: Aspect) -> Vectors:
        if aspect.first_name in given:
            return given[aspect.first_name]
        if not len(aspect.topics):  # made by a correction, and so for its features alone
            return aspect.topics
        keys = set(aspect.features)
        commonest = [phrase.text for phrase, _ in written if phrase.key in keys][:EXAMPLES]
        topics = embed_texts([aspect.first_name, *commonest])
        return unit(np.vstack([topics.sum(axis=0), topics]))

    aspects = [replace(aspect, topics=topics_of(aspect)) for aspect in grouping.aspects]
    return replace(grouping, aspects=aspects)
