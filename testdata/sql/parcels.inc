# A parcel carrier. Keys are strings or sparse numbers, one sender ships a third of everything, many columns have NULLs,
# some references dangle, and one table is empty.

tiny 97

table depots
select * from (values
  ('HUB', 'Leipzig', 'east', null, date '2001-03-01'), ('BER', 'Berlin', 'east', 'HUB', date '2003-07-15'),
  ('DRS', 'Dresden', 'east', 'BER', date '2011-01-31'), ('MUC', 'München', 'south', 'HUB', date '2004-02-29'),
  ('NUE', 'Nürnberg', 'south', 'MUC', date '2016-11-02'), ('HAM', 'Hamburg', 'north', 'HUB', date '2002-12-31'),
  ('KEL', 'Kiel', 'north', 'HAM', null), ('CGN', 'Köln', 'west', 'HUB', date '2005-05-05'),
  ('POP', 'Pop-up', null, 'CGN', date '2023-12-01'), ('NEW', 'Erfurt', null, null, null)
) t(code, city, region, parent, opened)

table couriers
select 1000003 * i * i - 40000000 as id, 'courier ' || (i * 7 % 60) as name,
  substr('HUBBERDRSMUCNUEHAMKELCGN', 1 + 3 * (i * i % 23 % 8), 3) as depot,
  case when i > 3 then 1000003 * (i % 4) * (i % 4) - 40000000 end as manager,
  date '2015-01-01' + (i * 331 % 3000)::integer as hired, (12.5 + i * 13 % 29 * 0.35)::decimal(6, 2) as hourly,
  case when i % 7 > 0 then 2.5 + i * 11 % 26 / 10 end as rating
from range(60) t(i)

table senders
select 'acct-' || (i * 2654435761 % 4294967296) as account,
  case when i % 11 = 5 then null when i % 10 = 0 then 'gold' when i % 3 = 0 then 'silver' else 'basic' end as tier,
  case when i % 17 <> 3 then substr('DEDEDEDEATCHFRPL', 1 + 2 * (i * 5 % 8), 2) end as country,
  timestamp '2020-01-01 08:00:00' + to_hours(i * i * 7 % 30000) as joined,
  case when i % 4 > 0 then (i * 123456789012.3456 * 1000003)::decimal(30, 4) end as points
from range(300) t(i)

table parcels
select 'PX' || (100000007 * (i + 1) % 999999937) as tracking,
  case when i % 50 = 49 then null when i % 3 = 0 then 'acct-2654435761' else 'acct-' || (i * i % 311 * 2654435761 % 4294967296) end as sender,
  case when i % 13 > 0 then 1000003 * (i * 17 % 53) * (i * 17 % 53) - 40000000 end as courier,
  substr('HUBBERDRSMUCNUEHAMKELCGNPOP', 1 + 3 * (i * i % 101 % 9), 3) as origin,
  substr('HUBBERDRSMUCNUEHAMKELCGNXXX', 1 + 3 * (i * 31 % 97 % 9), 3) as target,
  case when i % 29 > 0 then (1 + i * i % 1009) / 32 end as kilos,
  (3.99 + i * 37 % 211 * 0.25)::decimal(10, 2) as price,
  case when i % 6 = 1 then (i * 911 % 5000 * 1.1)::decimal(12, 2) end as insured,
  timestamp '2023-11-20 06:00:00' + to_minutes(i * 53) as sent,
  case when i % 9 > 0 then timestamp '2023-11-20 06:00:00' + to_minutes(i * 53 + 600 + i * i % 9001) end as delivered,
  case when i % 5 > 0 then i % 7 = 0 end as fragile,
  case i % 8 when 0 then 'Leave with neighbour no. ' || (i % 40) when 1 then '' when 2 then '  RING twice ' when 3 then '50% off_promo' end as note
from range(3000) t(i)

table scans
select 'PX' || (100000007 * (i + 1) % 999999937) as tracking, step::tinyint as step,
  timestamp '2023-11-20 06:00:00' + to_minutes(i * 53 + step * (200 + i % 300)) as seen,
  substr('HUBBERDRSMUCNUEHAMKELCGN', 1 + 3 * ((i + step * step * 5) % 8), 3) as depot,
  case when step = 0 then 'accepted' when (i + step) % 41 = 0 then 'damaged' when (i * step) % 37 = 1 then null else 'sorted' end as status
from range(3020) t(i), range(4) s(step)
where step < i * 7 % 5

table claims
select (18446744073709551615 - i * 1000000007)::ubigint as id,
  case when i % 25 > 0 then 'PX' || (100000007 * (i * i % 3100 + 1) % 999999937) end as tracking,
  (i * 7919 % 30000 * 0.01)::decimal(9, 2) as amount,
  case i % 5 when 0 then 'lost' when 1 then 'damaged' when 2 then 'late' when 3 then 'Late' end as reason,
  date '2023-12-01' + (i * 3 % 120)::integer as filed
from range(160) t(i)

table bands
select * from (values ('letter', 0, 0.5, 1.60), ('small', 0.5, 2, 4.49), ('medium', 2, 10, 7.99), ('large', 10, 31.5, 16.49),
  ('freight', 31.5, null, 80.00), ('pallet', 500, null, 240.00)) t(band, low, high, tariff)

table recalls
select tracking, filed as issued, amount as refund from claims where amount < 0
