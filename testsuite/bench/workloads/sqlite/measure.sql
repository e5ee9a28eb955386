-- Measured input for SQLite: a forum.  It shares no table or query with train.sql.

CREATE TABLE member(id INTEGER PRIMARY KEY, handle TEXT UNIQUE, karma INTEGER DEFAULT 0);
CREATE TABLE post(id INTEGER PRIMARY KEY, parent INTEGER, author INTEGER, score REAL, body TEXT);
CREATE TABLE tag(label TEXT, post INTEGER, PRIMARY KEY (label, post)) WITHOUT ROWID;

CREATE TEMP TABLE dice AS
WITH RECURSIVE roll(turn, face) AS (
  VALUES (1, 4242) UNION ALL SELECT turn + 1, face * 48271 % 2147483647 FROM roll LIMIT 19000)
SELECT * FROM roll;

INSERT INTO member(id, handle) SELECT turn, 'm' || hex(face) FROM dice WHERE turn <= 2500;
INSERT INTO post
SELECT turn, nullif(face % turn, 0), 1 + face / 13 % 2500, face % 1000 / 16.0,
       printf('reply %d about topic %d, see page %d', turn, face % 211, face % 17)
FROM dice;
INSERT OR IGNORE INTO tag SELECT 'topic-' || (face % 211), 1 + face / 5 % 19000 FROM dice;
CREATE INDEX post_by_parent ON post(parent);
CREATE INDEX post_by_author ON post(author, score);

WITH RECURSIVE thread(id, depth) AS (
  SELECT id, 0 FROM post WHERE parent IS NULL
  UNION ALL SELECT post.id, depth + 1 FROM post JOIN thread ON post.parent = thread.id)
SELECT depth, count(*) FROM thread GROUP BY depth;

UPDATE member SET karma = (SELECT coalesce(sum(score), 0) FROM post WHERE author = member.id);

SELECT label, count(*), max(handle), round(avg(karma), 1)
FROM tag JOIN post ON post.id = tag.post JOIN member ON member.id = author
GROUP BY label HAVING count(*) > 80 ORDER BY 4 DESC, 1 LIMIT 20;

SELECT count(*), sum(length(body)) FROM post
WHERE body LIKE '%topic 1%page 3' OR instr(body, '77') > 0;

SELECT handle, place FROM (
  SELECT handle, rank() OVER (ORDER BY karma DESC) AS place FROM member)
WHERE place % 250 = 1 ORDER BY place, handle;

SELECT count(*) FROM (SELECT author FROM post WHERE score > 40
                      EXCEPT SELECT author FROM post WHERE score < 3);

DELETE FROM post
WHERE score < 20 AND NOT EXISTS (SELECT 1 FROM post AS reply WHERE reply.parent = post.id);
UPDATE post SET body = body || ' (edited)' WHERE author % 4 = 0;

SELECT id, body FROM post ORDER BY lower(body) DESC LIMIT 15 OFFSET 3000;
