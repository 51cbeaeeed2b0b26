import json
import random
from pathlib import Path

import pytest

import reviewlens
from reviewlens.errors import OutputError
from reviewlens.training.augment import in_groups, roughened
from reviewlens.training.cases import invented_cases

torch = pytest.importorskip("torch", reason="needs the train extra: make setup-train")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_invented_cases_keep_their_spans_when_joined_and_roughened(language):
    def letters(item):
        quotes = (
            span.of(item.text) for o in item.opinions for span in (o.feature, o.words) if span
        )
        return [quote[0].lower() + quote[-1].lower() for quote in quotes]

    chooser, cases = random.Random(0), list(invented_cases(language, 500, seed=0))
    assert not any(set("$[]{}|") & set(case.text) for case in cases)
    texts = [roughened(text, chooser) for text in in_groups(cases, (1, 3), ". ", chooser)]
    assert sorted(q for text in texts for q in letters(text)) == sorted(
        q for c in cases for q in letters(c)
    )


def test_tuning_teaches_the_user_s_labels():
    lines = [
        {
            "text": f"The {part} is zorby.",
            "opinions": [{"feature": part, "opinion": "zorby", "polarity": "negative"}],
        }
        for part in ("lid", "strap", "handle", "screen", "motor", "cable", "hinge", "pump")
    ]
    Path("labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
    model = reviewlens.train("mine", labels="labels.jsonl")
    (line,) = reviewlens.extract(["The wheel is zorby but the seat is great."], model=model)
    assert [(o["feature"], o["polarity"]) for o in line["opinions"]] == [
        ("wheel", "negative"),
        ("seat", "positive"),
    ]
    assert not any(b"site-packages" in path.read_bytes() for path in (model / "en").iterdir())
    with pytest.raises(OutputError, match="another run"):
        reviewlens.train("mine", labels="labels.jsonl", seed=1)


def test_a_stopped_run_goes_on_to_the_same_weights(monkeypatch):
    from reviewlens.extraction.neural.engine import NeuralEngine
    from reviewlens.extraction.neural.model_folder import SHIPPED
    from reviewlens.training import fit
    from reviewlens.training.lessons import example_of, lessons_of
    from reviewlens.training.restore import restored

    examples = list(map(example_of, invented_cases("en", 24, seed=0)))
    lessons = lessons_of(examples, NeuralEngine().reader("en").tokenizer, 64)
    pace = fit.Pace(1e-4, batch_tokens=80, frozen_layers=5)

    def trained(name):
        reader = restored(SHIPPED / "en")
        fit.fit(reader, [lessons], pace, Path(name), seed=3)
        return reader.state_dict()

    unbroken, losses, real_loss = trained("unbroken"), [], fit.batch_loss

    def failing_loss(*arguments):
        losses.append(real_loss(*arguments))
        if len(losses) == 3:
            raise KeyboardInterrupt
        return losses[-1]

    monkeypatch.setattr(fit, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fit, "batch_loss", failing_loss)
    with pytest.raises(KeyboardInterrupt):
        trained("broken")
    assert all(torch.equal(unbroken[name], value) for name, value in trained("broken").items())
