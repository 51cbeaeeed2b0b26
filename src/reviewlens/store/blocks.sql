-- Format 2: counts and searches use the blocks, and no longer scan the tables.

DROP VIEW shown;
DROP VIEW shown_reviews;
DROP INDEX reviews_by_date;
ALTER TABLE placements DROP COLUMN product;
ALTER TABLE placements DROP COLUMN date;

-- What is shown, again, as arrays for each 1,024 review ids: see blocks.py. The triggers drop
-- whatever goes out of date, so a part that is here is right.
CREATE TABLE blocks (
    block INTEGER NOT NULL,
    part TEXT NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (block, part)
);

CREATE TRIGGER review_added AFTER INSERT ON reviews
BEGIN DELETE FROM blocks WHERE block = new.id / 1024; END;

CREATE TRIGGER review_edited AFTER UPDATE ON reviews
BEGIN DELETE FROM blocks WHERE block = new.id / 1024; END;

CREATE TRIGGER review_removed AFTER DELETE ON reviews
BEGIN DELETE FROM blocks WHERE block = old.id / 1024; END;

CREATE TRIGGER reading_placed AFTER UPDATE ON readings WHEN old.is_placed != new.is_placed
BEGIN DELETE FROM blocks WHERE block = new.review / 1024; END;

CREATE TRIGGER reading_removed AFTER DELETE ON readings
BEGIN DELETE FROM blocks WHERE block = old.review / 1024; END;

-- An engine's opinions come and go with their reading's `is_placed`.

CREATE TRIGGER opinion_added AFTER INSERT ON placements WHEN new.opinion IS NULL
BEGIN DELETE FROM blocks WHERE block = new.review / 1024; END;

CREATE TRIGGER opinion_taken_back AFTER DELETE ON placements WHEN old.opinion IS NULL
BEGIN DELETE FROM blocks WHERE block = old.review / 1024; END;

CREATE TRIGGER opinion_removed AFTER UPDATE OF is_removed ON placements
BEGIN DELETE FROM blocks WHERE block = new.review / 1024; END;

CREATE TRIGGER verdict_changed AFTER UPDATE OF aspect, polarity ON placements
WHEN (old.aspect, old.polarity) != (new.aspect, new.polarity)
BEGIN DELETE FROM blocks WHERE block = new.review / 1024 AND part = 'verdicts'; END;
