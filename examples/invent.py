"""Writes headphones.csv. Its products and reviews are invented."""

import csv
import datetime
import random
from pathlib import Path

PRAISE = {
    "sound": [
        "The sound is rich and detailed.",
        "Excellent sound quality for podcasts and music alike.",
        "Vocals are crystal clear.",
        "I was surprised by how good the audio is.",
        "Lovely balanced sound.",
    ],
    "bass": [
        "The bass is deep and punchy.",
        "Great bass for the gym.",
        "Bass is tight and strong.",
    ],
    "battery": [
        "Battery life is fantastic.",
        "The battery easily lasts a week of commuting.",
        "Charging is quick.",
        "Superb battery, I rarely need the cable.",
    ],
    "comfort": [
        "They are very comfortable, even after hours.",
        "Really comfy on long flights.",
        "The padding is soft and pleasant.",
    ],
    "weight": ["They are wonderfully light.", "Very lightweight.", "So light that I forget them."],
    "price": [
        "Great value for money.",
        "The price is very reasonable.",
        "Worth every penny.",
        "Surprisingly affordable.",
    ],
    "connection": [
        "Pairing was effortless.",
        "The Bluetooth connection is rock solid.",
        "Bluetooth range is impressive.",
    ],
    "calls": ["The microphone is clear on calls.", "Call quality is very good."],
    "durability": ["Very durable so far.", "Still going strong after a year."],
    "delivery": ["Delivery was fast.", "Quick shipping."],
}
COMPLAINTS = {
    "sound": [
        "The sound is muddy.",
        "Sound quality is poor at high volume.",
        "The treble is harsh and tiring.",
        "Audio is thin and tinny.",
    ],
    "bass": ["The bass is weak.", "There is hardly any bass.", "Bass is boomy and messy."],
    "battery": [
        "Battery life is terrible.",
        "The battery drains in three hours.",
        "Charging is painfully slow.",
        "I wish the battery lasted longer.",
    ],
    "comfort": [
        "They hurt my ears after an hour.",
        "Quite uncomfortable with glasses.",
        "Not comfortable for long sessions.",
    ],
    "weight": ["They are too heavy.", "A bit heavy for running.", "Far too heavy to wear all day."],
    "price": ["Too expensive for what you get.", "The price is too high.", "Overpriced."],
    "connection": [
        "The connection drops all the time.",
        "Pairing is a nightmare.",
        "They keep disconnecting from my laptop.",
    ],
    "calls": ["The microphone is muffled.", "Call quality is awful outdoors."],
    "durability": ["They stopped working after two months.", "Broke within a few weeks."],
    "delivery": ["Delivery was late.", "Shipping took forever."],
}
OPENINGS = [
    "Bought these for my commute.",
    "I have had them for about a month.",
    "These were a birthday present.",
    "I mostly use them at my desk.",
    "This is my second pair.",
    "",
    "",
    "",
]
TITLES = {
    5: ["Love them", "Excellent headphones", "Highly recommended", "Brilliant"],
    4: ["Very good", "Good headphones", "Happy with them"],
    3: ["Mixed feelings", "Just okay", "After a month"],
    2: ["Disappointing", "Not good", "Expected better"],
    1: ["Terrible", "Do not buy", "Awful headphones"],
}
HOW_OFTEN = dict(zip(PRAISE, (10, 4, 7, 5, 3, 6, 4, 2, 2, 1), strict=True))
# Each product's number of reviews, and the chance of praise where it is not the usual 0.7.
PRODUCTS = {
    "Alder Studio": (150, {"sound": 0.95, "bass": 0.85, "price": 0.25, "weight": 0.15}),
    "Birch Go": (130, {"battery": 0.95, "weight": 0.95, "price": 0.9, "sound": 0.5, "bass": 0.3}),
    "Cedar Pro": (100, {"comfort": 0.95, "calls": 0.9, "battery": 0.25, "connection": 0.3}),
}


def invented_row(product: str, chooser: random.Random) -> list[object]:
    aspects = dict.fromkeys(chooser.choices(list(HOW_OFTEN), list(HOW_OFTEN.values()), k=3))
    praised = {name: chooser.random() < PRODUCTS[product][1].get(name, 0.7) for name in aspects}
    sentences = [chooser.choice((PRAISE if praised[a] else COMPLAINTS)[a]) for a in aspects]
    stars = round(1 + 4 * sum(praised.values()) / len(praised))
    date = datetime.date(2025, 1, 1) + datetime.timedelta(days=chooser.randrange(365))
    text = " ".join([chooser.choice(OPENINGS), *sentences]).strip()
    return [
        f"R{chooser.getrandbits(32):08X}",
        product,
        date,
        stars,
        chooser.choice(TITLES[stars]),
        text,
    ]


def main() -> None:
    chooser = random.Random(1)
    rows = [
        invented_row(name, chooser) for name, (size, _) in PRODUCTS.items() for _ in range(size)
    ]
    with Path(__file__).with_name("headphones.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["review_id", "product", "date", "rating", "title", "text"])
        writer.writerows(sorted(rows, key=lambda row: str(row[2])))


if __name__ == "__main__":
    main()
