-- Training input for SQLite: a shop.  It shares no table or query with measure.sql.

CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, town TEXT, credit REAL);
CREATE TABLE product(code TEXT PRIMARY KEY, shelf INTEGER, price REAL) WITHOUT ROWID;
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER, code TEXT, day INTEGER, units INTEGER);
CREATE TABLE refund(sale INTEGER, units INTEGER);
CREATE INDEX sale_by_customer ON sale(customer, day);
CREATE TRIGGER note_refund AFTER DELETE ON sale BEGIN
  INSERT INTO refund VALUES (old.id, old.units);
END;

BEGIN;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
INSERT INTO customer
SELECT i, printf('customer %x', i * 7919 % 65521), 'town ' || (i * i % 97), i % 300 / 4.0 FROM n;
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1499)
INSERT INTO product SELECT 'P' || i, i % 40, 1 + i * 37 % 500 / 8.0 FROM n;
WITH RECURSIVE n(i, r) AS (
  SELECT 1, 1 UNION ALL SELECT i + 1, r * 16807 % 2147483647 FROM n WHERE i < 30000)
INSERT INTO sale SELECT i, 1 + r % 5000, 'P' || (r / 7 % 1500), r / 11 % 365, 1 + r % 9 FROM n;
COMMIT;
CREATE INDEX sale_by_code ON sale(code);
ANALYZE;

SELECT town, count(*), round(sum(units * price), 2)
FROM sale JOIN customer ON customer.id = sale.customer JOIN product USING (code)
GROUP BY town ORDER BY 3 DESC, 1 LIMIT 10;

SELECT name, (SELECT max(day) FROM sale WHERE customer = customer.id) AS latest
FROM customer WHERE name LIKE '%a%' ORDER BY latest, name LIMIT 200;

SELECT day / 30, count(DISTINCT customer), avg(units),
       sum(CASE WHEN units > 5 THEN 1 ELSE 0 END)
FROM sale WHERE day BETWEEN 20 AND 300 GROUP BY 1;

SELECT count(*) FROM customer LEFT JOIN sale ON sale.customer = customer.id AND day < 40
WHERE sale.id IS NULL;

SELECT sum(running) FROM (
  SELECT sum(units) OVER (PARTITION BY code ORDER BY id) AS running FROM sale WHERE day < 90);

SELECT length(group_concat(upper(substr(name, 8)) || replace(town, ' ', '-'))) FROM customer;

BEGIN;
UPDATE sale SET units = units + 1, day = day + 1
WHERE code IN (SELECT code FROM product WHERE shelf < 8);
DELETE FROM sale WHERE id % 7 = 0;
COMMIT;

SELECT count(*), sum(units) FROM (SELECT units FROM refund UNION ALL SELECT units FROM sale);
