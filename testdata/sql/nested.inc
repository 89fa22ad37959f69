table bags
select * from (values
  (1, [3, null, 1, 3], ['b', 'é語', null, ''], {'n': 1, 'tags': ['x', 'y']}, map {'a': 1.5, 'b, c': null}, 2),
  (2, [], [], {'n': null, 'tags': []}, map {}, 0),
  (3, null, null, null, null, null),
  (4, [null], [' a', 'null', 'it''s', 'a\b'], {'n': -7, 'tags': null}, map {'b': -2.5}, -1),
  (5, [2147483647, -2147483648, 0], ['7', '-1', 'x'], {'n': 1, 'tags': ['x', 'y']}, map {'a': 0.0}, 9),
  (6, [3, null, 1, 3], ['b'], {'n': 1, 'tags': ['x', null]}, map {'b, c': null, 'a': 1.5}, 1)
) t(id, xs, words, s, m, i)
