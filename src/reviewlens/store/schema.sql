-- Format 1. A study is this and then each later step in database.py, so never change it.

CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    location TEXT,              -- the path or URL that was given; null if it cannot be read again
    options TEXT NOT NULL,      -- JSON: how it was read
    rating_scale REAL
);

-- The rows of a source's latest reading that gave no review.
CREATE TABLE skipped (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    line INTEGER NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX skipped_by_source ON skipped (source);

CREATE TABLE products (
    id INTEGER PRIMARY KEY AUTOINCREMENT,   -- corrections may outlive a product
    name TEXT NOT NULL UNIQUE,  -- as the source gave it
    label TEXT NOT NULL         -- as it is shown: merged products share one
);

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    review_id TEXT NOT NULL UNIQUE,
    source INTEGER NOT NULL REFERENCES sources,
    product INTEGER NOT NULL REFERENCES products,
    source_id TEXT,             -- the source's own id, unless it is only a row number
    content BLOB NOT NULL,      -- a digest of the review, its product aside
    date TEXT,
    rating REAL,
    title TEXT,
    text TEXT,
    pros TEXT,
    cons TEXT
);
CREATE UNIQUE INDEX reviews_by_source_id ON reviews (product, source_id) WHERE source_id NOT NULL;
CREATE INDEX reviews_by_content ON reviews (content, product);
CREATE INDEX reviews_by_date ON reviews (product, date);

-- Layer 1: what an engine found in one review alone. A review with no reading is yet to be read.

CREATE TABLE readings (
    review INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
    language TEXT NOT NULL,
    model TEXT,                 -- null when the language cannot be analysed
    is_placed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX readings_to_place ON readings (review) WHERE NOT is_placed;

CREATE TABLE opinions (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    field TEXT NOT NULL,
    feature_start INTEGER,
    feature_end INTEGER,
    opinion_start INTEGER,
    opinion_end INTEGER,
    polarity TEXT NOT NULL,
    confidence REAL NOT NULL,
    topic BLOB NOT NULL,
    notes TEXT                  -- JSON: context word, rival features, explanation
);
CREATE INDEX opinions_by_review ON opinions (review);

-- Layer 2: what the whole study teaches. It can be derived again from layer 1.

CREATE TABLE aspects (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,         -- as it was found or given
    topics BLOB NOT NULL,       -- rows of little-endian float32
    label TEXT NOT NULL,        -- as it is shown: merged aspects share one
    is_hidden INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE features (
    key TEXT PRIMARY KEY,
    aspect INTEGER NOT NULL REFERENCES aspects ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE associations (
    key TEXT NOT NULL,
    words TEXT NOT NULL,
    aspect INTEGER NOT NULL REFERENCES aspects ON DELETE CASCADE,
    strength REAL NOT NULL
);

-- An opinion as the study sees it: its feature refined, its polarity settled, under an aspect.
-- Its review's product and date are repeated, so that counting reads this table alone.
CREATE TABLE placements (
    id INTEGER PRIMARY KEY,
    opinion INTEGER UNIQUE,     -- null for one that the user added
    review INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    product INTEGER NOT NULL,
    date TEXT,
    field TEXT NOT NULL,
    feature_start INTEGER,
    feature_end INTEGER,
    opinion_start INTEGER,
    opinion_end INTEGER,
    polarity TEXT NOT NULL,
    confidence REAL NOT NULL,
    feature TEXT,               -- its key
    said TEXT NOT NULL,         -- the key of what it says: "stop work"
    aspect INTEGER NOT NULL,
    is_removed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX placements_removed ON placements (id) WHERE is_removed;
CREATE INDEX placements_by_review ON placements (review);
CREATE INDEX placements_by_feature ON placements (feature) WHERE feature NOT NULL;

-- `turn` is -1 for a negation or a BUT, and otherwise 1.
CREATE TABLE context_words (
    opinion INTEGER PRIMARY KEY REFERENCES opinions ON DELETE CASCADE,
    feature TEXT NOT NULL,
    word TEXT NOT NULL,
    turn INTEGER NOT NULL
);

CREATE TABLE context_links (
    opinion INTEGER NOT NULL REFERENCES context_words ON DELETE CASCADE,
    other INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    rule TEXT NOT NULL,
    PRIMARY KEY (opinion, other)
) WITHOUT ROWID;

CREATE TABLE context_polarities (
    feature TEXT NOT NULL,
    word TEXT NOT NULL,
    sign INTEGER NOT NULL,
    rule TEXT NOT NULL,
    agreeing INTEGER NOT NULL,
    against INTEGER NOT NULL,
    example INTEGER,            -- an opinion
    PRIMARY KEY (feature, word)
) WITHOUT ROWID;

-- Layer 3: corrections, in order. Replaying them gives the labels, the hidden aspects, the moves,
-- and the placements that are removed or added.

CREATE TABLE corrections (id INTEGER PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE moves (feature TEXT PRIMARY KEY, aspect INTEGER NOT NULL) WITHOUT ROWID;

CREATE VIEW shown AS
SELECT placements.id, opinion, review, products.label AS product, date, field, feature_start,
    feature_end, opinion_start, opinion_end, polarity, confidence, feature, said,
    aspects.label AS aspect, is_hidden
FROM placements
LEFT JOIN moves USING (feature)
JOIN aspects ON aspects.id = coalesce(moves.aspect, placements.aspect)
JOIN products ON products.id = placements.product
WHERE NOT is_removed;

CREATE VIEW shown_reviews AS
SELECT reviews.id, review_id, label AS product, date, rating, title, text, pros, cons, language,
    model, source, model NOT NULL AND is_placed AS is_analysed
FROM reviews
JOIN products ON products.id = reviews.product
LEFT JOIN readings ON review = reviews.id;
