-- The tables of the mixed suite, as DuckDB makes them. Every value is a hash of the row's number, so they are the same each time.
-- A skewed value from 1 to n is about as frequent as its reciprocal.
create temp macro draw(i, salt, n) as (hash(i * 16 + salt) % n)::bigint;
create temp macro skewed(i, salt, n) as floor(pow(n, draw(i, salt, 1000000007) / 1000000007))::bigint;
create temp macro sparse(k) as (hash(k + 77) >> 1)::bigint;
create temp macro word(k) as translate(substr(md5(k::varchar), 1, 3 + (k % 7)::int), '0123456789', 'eiostnrulm');

-- DuckDB scans a table on all threads, but a range on one.
create temp table numbers as from range({rows}) t(i);

create table users as
select sparse(i) as user_id, word(draw(i, 1, 5000)) || ' ' || word(draw(i, 2, 200000)) as name,
  word(draw(i, 3, 200000)) || '.' || i || '@' || word(skewed(i, 4, 2000)) || '.example' as email,
  'country ' || skewed(i, 5, 200) as country, 18 + draw(i, 6, 70) as age
from numbers where i < {rows} // 5;

create table items as
select i + 1 as item, 'SKU-' || upper(substr(md5(i::varchar), 1, 6)) || '-' || i + 1 as sku, word(draw(i, 7, 500)) as category
from numbers where i < {rows} // 20;

create table events as
select i as id, sparse(draw(i, 8, {rows} // 4)) as user_id, item,
  'SKU-' || upper(substr(md5((item - 1)::varchar), 1, 6)) || '-' || item as sku,
  'https://shop.example/' || word(page % 300) || '/' || word(page) || '?page=' || page as url,
  substr(md5(draw(i, 9, {rows} // 4)::varchar), 1, 20) as session,
  case when draw(i, 10, 10) > 0 then skewed(i, 11, 100000) end as cents,
  draw(i, 12, 1000000007) / 1000000007 as score,
  timestamp '2024-01-01' + to_seconds(draw(i, 13, 31536000)) as seen
from (select i, skewed(i, 14, {rows} // 20) as item, skewed(i, 15, {rows} // 2) as page from numbers);
