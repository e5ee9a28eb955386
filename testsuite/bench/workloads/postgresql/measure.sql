-- Measured input for PostgreSQL: a railway.  It shares no table or query with train.sql.
CREATE TABLE station(name text PRIMARY KEY, region int, platforms int);
CREATE TABLE journey(number int PRIMARY KEY, origin text, target text, leaves timestamp, fare numeric, seats int);

INSERT INTO station SELECT 'S' || md5(i::text), i % 23, 1 + i % 11 FROM generate_series(0, 1999) i;
INSERT INTO journey SELECT i, 'S' || md5((i * 17 % 2000)::text), 'S' || md5((i * 389 % 1999)::text),
    timestamp '2021-03-01' + i * 977 % 40000 * interval '1 minute', 5 + i % 700 / 10.0, i * 7 % 400
FROM generate_series(1, 20000) i;
CREATE INDEX ON journey(origin);

SELECT a.region, b.region, count(*), round(avg(fare), 2) FROM journey JOIN station a ON a.name = origin
JOIN station b ON b.name = target GROUP BY 1, 2 HAVING count(*) > 30 ORDER BY 4 DESC, 1, 2 LIMIT 15;

SELECT count(*) FROM station WHERE EXISTS (SELECT FROM journey WHERE origin = name AND seats > 390);

UPDATE journey SET fare = fare * 0.9, seats = seats - 1 WHERE extract(hour FROM leaves) < 6;

SELECT count(*) FROM generate_series(1, 500) i, ts_stat(format(
    'SELECT (name || fare)::tsvector FROM journey JOIN station ON name = target WHERE number BETWEEN %s AND %s ORDER BY number',
    i * 20, i * 20 + 2));

SELECT target, sum(seats) OVER (PARTITION BY target ORDER BY leaves, number) FROM journey ORDER BY 2 DESC, 1 LIMIT 20;
