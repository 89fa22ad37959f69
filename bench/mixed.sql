-- What TPC-H lacks: many groups, long and skewed keys, and whole sorts. Most results are summed up, so that they can be checked.

-- name: group-sparse
select count(*) as groups, max(n) as most, sum(n * n) as squares, max(spent) as spent
from (select user_id, count(*) as n, sum(cents) as spent from events group by user_id);

-- name: group-unique
select count(*) as groups, max(n) as most, max(best) as best
from (select user_id, seen, count(*) as n, max(score) as best from events group by user_id, seen);

-- name: group-skewed
-- sorted by: n, item
select item, count(*) as n, sum(cents) as spent, avg(score) as score, max(seen) as latest
from events group by item order by n desc, item limit 100;

-- name: group-text
select count(*) as groups, max(n) as most, sum(n * n) as squares, min(session) as least
from (select session, count(*) as n from events group by session);

-- name: group-skewed-text
-- sorted by: n, url
select url, count(*) as n, sum(cents) as spent from events group by url order by n desc, url limit 100;

-- name: group-computed-text
-- sorted by: n, section
select upper(split_part(url, '/', 4)) as section, count(*) as n, max(session) as session
from events where url like '%page=%7' group by section order by n desc, section;

-- name: count-distinct
-- sorted by: month
select month(seen) as month, count(distinct user_id) as users, count(distinct session) as sessions
from events group by month order by month;

-- name: median
-- sorted by: bucket
select item % 100 as bucket, median(score) as middle, stddev_samp(score) as spread from events group by bucket order by bucket;

-- name: join-sparse
-- sorted by: country
select country, count(*) as n, sum(cents) as spent, avg(age) as age
from events join users using (user_id) group by country order by country;

-- name: join-skewed-text
-- sorted by: category
select category, count(*) as n, sum(cents) as spent from events join items using (sku) group by category order by category;

-- name: join-many-to-many
select count(*) as pairs, sum(a.cents) as spent
from events a join events b on a.session = b.session where a.score < 0.25 and b.score > 0.5 and a.seen < b.seen;

-- name: join-skewed-build
select count(*) as pairs, sum(b.cents) as spent
from (select item from events where id % 100000 = 0) a join events b using (item) where b.score < 0.1;

-- name: join-anti
select count(*) as n, min(session) as least from events anti join users using (user_id);

-- name: join-outer
-- sorted by: visits
select visits, count(*) as n, max(email) as email
from (select email, count(id) as visits from users left join events on users.user_id = events.user_id and score < 0.5 group by email)
group by visits order by visits;

-- name: sort-numbers
select sum(id % 1000 * (place % 1000)) as total from (select id, row_number() over (order by score, id) as place from events);

-- name: sort-text
select sum(id % 1000 * (place % 1000)) as total from (select id, row_number() over (order by url, id) as place from events);

-- name: sort-top
-- sorted by: cents, seen, id
select id, session, url, cents, seen from events order by cents desc nulls last, seen, id limit 100;

-- name: sort-result
-- sorted by: session, id
select id, session, seen from events where score < 0.005 order by session, id;

-- name: window-rank
select count(*) as n, sum(id) as ids
from (select id, row_number() over (partition by user_id order by score desc, id) as place from events) where place <= 2;

-- name: window-skewed
select max(total) as most, sum(total % 1000) as remainders
from (select sum(cents) over (partition by item order by seen, id rows unbounded preceding) as total from events);
