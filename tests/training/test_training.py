import json
import random
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import pytest

import reviewlens
from reviewlens.errors import OutputError
from reviewlens.training.augment import in_groups, roughened
from reviewlens.training.cases import invented_cases, parse_marked
from reviewlens.training.lessons import example_of
from reviewlens.training.recast import recast_food

torch = pytest.importorskip("torch", reason="needs the train extra: make setup-train")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_invented_cases_keep_their_spans_when_joined_and_roughened(language):
    def quotes(examples):
        return [
            example.text[start:end].lower()
            for example in examples
            for spans in (example.answer.features, example.answer.opinions)
            for start, end in spans.offsets
        ]

    chooser, cases = random.Random(0), list(invented_cases(language, 500, seed=0))
    assert not any(set("$[]{}|") & set(case.text) for case in cases)
    clean = list(map(example_of, in_groups(cases, (1, 3), ". ", chooser)))
    assert sorted(quotes(clean)) == sorted(quotes(map(example_of, cases)))
    rough = quotes(roughened(example, chooser) for example in clean)
    assert (rough != quotes(clean)) == (language == "en")
    assert all(
        SequenceMatcher(None, *pair).ratio() > 0.7 and pair[0][0] == pair[1][0]
        for pair in zip(rough, quotes(clean), strict=True)
    )


def test_the_food_set_is_recast_in_the_product_s_way():
    makeup = [parse_marked("{+不错}")] * 2
    food = parse_marked("不错，{+很|1}[好吃]，[孩子]{+喜欢|2}，{+还会再买}，[物流]{-慢|3}")
    food = replace(food, categories=("味道", "受众群体", "复购", "物流"))
    (recast,) = recast_food([food, replace(food, categories=("功效",) * 4)], makeup)
    assert set(recast.opinions) == set(
        parse_marked("{+不错}，{+很好吃}，孩子{+喜欢}，还会再买，[物流]{-慢|1}").opinions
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
    from reviewlens.training.restore import restored

    examples = list(map(example_of, invented_cases("en", 24, seed=0)))
    tokenizer = NeuralEngine().reader("en").tokenizer
    pace = fit.Pace(1e-4, batch_tokens=80, frozen_layers=5)

    def trained(name):
        reader = restored(SHIPPED / "en")
        fit.fit(reader, tokenizer, 64, [examples], pace, Path(name), seed=3)
        return reader.state_dict()

    unbroken, losses, real_loss = trained("unbroken"), [], fit.batch_loss

    def failing_loss(*arguments, **named):
        losses.append(real_loss(*arguments, **named))
        if len(losses) == 3:
            raise KeyboardInterrupt
        return losses[-1]

    monkeypatch.setattr(fit, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fit, "batch_loss", failing_loss)
    with pytest.raises(KeyboardInterrupt):
        trained("broken")
    assert all(torch.equal(unbroken[name], value) for name, value in trained("broken").items())
