# Ties, NULLs in every column but id, a NaN, and text that is not ASCII.
table visits
select id, site, step, gain, price::decimal(6, 2) as price, score::double as score, page, date '2024-02-26' + step * 2 as day
from (values
  (1, 1, 1, 10, 1.25, '0.5', 'home'), (2, 1, 2, null, 9.99, '-2', 'café'), (3, 2, 1, -4, null, '1.5', null),
  (4, 1, 2, 7, 0.10, null, 'home'), (5, null, 3, 7, -3.50, '4', '日本'), (6, 2, null, 3, 2.00, 'nan', ''),
  (7, 1, 5, 10, 1.25, '8', 'cart'), (8, 2, 4, null, 7.75, '0.25', 'home'), (9, 1, null, 2, null, '3', null),
  (10, 2, 4, 12, 4.40, '1', 'café'), (11, 1, 6, -1, 5.05, '0.5', 'home')
) v(id, site, step, gain, price, score, page)
