"""What the rules engine has learned for one language: its lexicon, patterns and indicators."""

import json
from dataclasses import dataclass
from pathlib import Path

from reviewlens.errors import ModelError
from reviewlens.extraction.rules.lexicon import Entry, read_lexicon
from reviewlens.extraction.rules.patterns import Pattern
from reviewlens.records import Polarity

SHIPPED = Path(__file__).parent / "data"
LEXICON, RULES = "lexicon.txt", "rules.json"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class RulesModel:
    lexicon: list[Entry]
    patterns: dict[Polarity, list[Pattern]]
    """One set for Pros and one for Cons, the most confident first."""
    feature_words: list[str]
    """Verbs, adjectives and adverbs that are often features: "fits", 拍照."""
    mappings: dict[str, str]
    """From an opinion word to the feature that it indicates."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{words}\t{orientation}\n" for words, orientation in self.lexicon)
        (folder / LEXICON).write_text(lines, encoding="utf-8")
        rules = {
            "format": FORMAT,
            "patterns": {
                p: {" ".join(one.elements): one.confidence for one in own}
                for p, own in self.patterns.items()
            },
            "feature_words": self.feature_words,
            "mappings": self.mappings,
        }
        (folder / RULES).write_text(
            json.dumps(rules, ensure_ascii=False, indent=0) + "\n", encoding="utf-8"
        )


def load_model(model: Path | None, language: str) -> RulesModel:
    """A user's folder need not cover every language."""
    remedy = "Give a folder written by `reviewlens train --engine rules`, or leave out --model."
    if model is not None and not any(model.glob(f"*/{RULES}")):
        raise ModelError(
            f"{model} is not a rules model: it has no en/{RULES} or zh/{RULES}. {remedy}"
        )
    folder = (model if model and (model / language / RULES).exists() else SHIPPED) / language
    try:
        rules = json.loads((folder / RULES).read_text(encoding="utf-8"))
        if rules["format"] != FORMAT:
            raise ValueError(f"it is in format {rules['format']}, not {FORMAT}")
        patterns: dict[Polarity, list[Pattern]] = {
            polarity: [Pattern.parse(*rule) for rule in rules["patterns"][polarity].items()]
            for polarity in ("positive", "negative")
        }
        words, mappings = (
            list(map(str, rules["feature_words"])),
            {k: str(v) for k, v in rules["mappings"].items()},
        )
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise ModelError(f"{folder / RULES} cannot be read ({error}). {remedy}") from error
    return RulesModel(read_lexicon(folder / LEXICON), patterns, words, mappings)
