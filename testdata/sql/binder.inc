table t
select * from (values (1, 10, 'x'), (2, 20, 'y'), (2, null, null), (null, 40, 'x')) v(a, b, s)

table u
select a::bigint as a, c from (values (2, 5), (3, 6), (null, 15)) v(a, c)
