-- What the manual's examples read. This first part writes files; each later one makes tables for the SQL of one page.
create table trips as from (values ('Oslo', 31.0, timestamp '2024-05-01 08:00'), ('Lima', 4.5, timestamp '2024-05-02 09:30')) t(city, fare, pickup);
create table sales as from (values ('eu', 2024, 12.5), ('us', 2023, 7.0)) t(region, year, amount);
copy trips to 'trips/may.parquet';
copy trips to 'warehouse/trips.parquet';
copy sales to 'sales' (format parquet, partition_by (year));
copy sales to 'exports/sales/all.parquet';
copy sales to 'exports/may.csv.gz';
copy (select '31/12/2024' as day, 9.99 as amount) to 'bank.txt' (format csv);
copy (select date '2024-02-01' as day, 3 as pages) to 'visits/february.parquet';

-- page: nested.md
create table orders as select [1.5, 2.5] as prices, 1.2 as rate, ['utm_a', ''] as tags;

-- page: sources.md
create table posts as select 1 as id, ['a', 'b'] as tags;
create table users as select 1 as id;
create table visits as select 1 as user_id, timestamp '2024-05-01 08:00' as seen;
create table staff as from (values (1, null), (2, 1)) t(id, boss);

-- page: text.md
create table clicks as select '/?utm_source=mail' as url, 'GET /index' as line, 'Firefox' as agent;
create table events as select '{"user": {"id": 7}, "amount": 9.5, "items": [{"sku": "a"}]}' as payload;

-- page: time.md
create table subscriptions as select null::date as ended_on;

-- page: windows.md
create table clicks as select 'ann' as "user", timestamp '2024-05-01 08:00' as seen;
create table events as select 1 as id, timestamp '2024-05-01 08:00' as loaded;

-- page: writing.md
create table orders as select 1 as id, 'eu' as region, 9.5 as total, 2024 as year;
