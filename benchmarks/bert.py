"""The baseline: prints the seconds of one fp32 pass of BERT-base over a file's texts, sorted by
length, in batches of 16, less its loading. It times an even sample of those batches, and scales by
their tokens.

python benchmarks/bert.py en|zh FILE.csv
"""

import csv
import sys

import torch
from timing import seconds
from transformers import AutoModel, AutoTokenizer

BASELINES = {"en": "google-bert/bert-base-uncased", "zh": "google-bert/bert-base-chinese"}
SAMPLE = 320

language, path = sys.argv[1:]
with open(path, encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
tokenizer = AutoTokenizer.from_pretrained(BASELINES[language])
model = AutoModel.from_pretrained(BASELINES[language], dtype=torch.float32).eval()
ids = sorted(tokenizer(texts, truncation=True, max_length=512)["input_ids"], key=len)
batches = [
    tokenizer.pad({"input_ids": ids[at : at + 16]}, return_tensors="pt")
    for at in range(0, len(ids), 16)
]
step = len(ids) // SAMPLE
sample = batches[step // 2 :: step]
with torch.inference_mode():
    model(**batches[0])
    taken = seconds(lambda: [model(**batch) for batch in sample])
total, timed = (sum(batch["input_ids"].numel() for batch in own) for own in (batches, sample))
print(taken * total / timed)
