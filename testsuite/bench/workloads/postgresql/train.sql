-- Training input for PostgreSQL: a shop.  A semicolon and an empty line end a command.
CREATE TABLE customer(id int PRIMARY KEY, name text NOT NULL, town text, credit numeric);
CREATE TABLE product(code text PRIMARY KEY, shelf int, price float8);
CREATE TABLE sale(id int PRIMARY KEY, customer int REFERENCES customer, code text, day date, units int);

INSERT INTO customer SELECT i, 'customer ' || to_hex(i * 7919 % 65521), 'town ' || i * i % 97, i % 300 / 4.0
FROM generate_series(1, 4000) i;
INSERT INTO product SELECT 'P' || i, i % 40, 1 + i * 37 % 500 / 8.0 FROM generate_series(0, 1499) i;
INSERT INTO sale SELECT i, 1 + i * 7907 % 4000, 'P' || i * 31 % 1500, date '2020-01-01' + i * 13 % 365, 1 + i % 9
FROM generate_series(1, 20000) i;
CREATE INDEX ON sale(customer, day);

SELECT town, count(*), round(sum(units * price)) FROM sale JOIN customer ON customer.id = sale.customer
JOIN product USING (code) GROUP BY town ORDER BY 3 DESC, 1 LIMIT 10;

SELECT name, (SELECT max(day) FROM sale WHERE customer = customer.id) AS latest
FROM customer WHERE name LIKE '%a%' ORDER BY latest, name LIMIT 100;

UPDATE customer SET credit = credit * 1.05 + units FROM (SELECT customer, sum(units) AS units FROM sale GROUP BY 1) s
WHERE s.customer = id;
DELETE FROM sale WHERE units = 9;

-- ts_stat runs the query that it is given, so that many small ones are parsed and planned.
SELECT count(*) FROM generate_series(1, 600) i, ts_stat(format(
    'SELECT (name || sum(units))::tsvector FROM customer c JOIN sale s ON s.customer = c.id WHERE c.id = %s GROUP BY name', i));

SELECT code, day, rank() OVER (PARTITION BY code ORDER BY day, id) FROM sale ORDER BY 3 DESC, 1, 2 LIMIT 20;
