# Two small tables whose keys repeat, are NULL, and lack partners, on both sides. k is dense, far is sparse, and the
# other keys cannot be packed into 64 bits.

table l
select id, k, k * 1000000007007 as far, 'key ' || k as s, k / 4 as f, (k * 100000000000000000000.5)::decimal(38, 1) as d, v
from (values (1, 1, 10), (2, 2, 20), (3, 2, null), (4, 3, 40), (5, null, 50), (6, 5, 60), (7, null, null), (8, -1, 80)) t(id, k, v)

table r
select id, k, k * 1000000007007 as far, 'key ' || k as s, k / 4 as f, (k * 100000000000000000000.5)::decimal(38, 1) as d, w
from (values (11, 2, 15), (12, 2, 25), (13, 3, null), (14, 4, 45), (15, null, 55), (16, -1, 5)) t(id, k, w)

table nothing
select * from r where id < 0
