// Package sqltest replays SQL test files on the engine in every mode, and compares the results with DuckDB's.
// It is one of the engine's insides. Each file and mode has an engine of its own, so they run in parallel.
//
// # Writing a file
//
// Put the SQL in testdata/sql/NAME.test, then let DuckDB fill in what follows each "----":
//
//	python testdata/answer.py testdata/sql/NAME.test
//	go test ./internal/sqltest -run 'TestSQL/NAME/cpu$'
//
// A file is records separated by blank lines, so SQL has no blank line inside it. A line that starts with # between
// records is a comment, and the comment above a query is shown when it fails.
//
//	# The result becomes a stored table. It goes through the loader, so it gets statistics, dictionaries and narrow
//	# types, which VALUES and range() do not. It is always computed on the CPU.
//	table pets
//	select i::integer as id, case when i % 3 > 0 then 'cat' end as kind from range(1000) t(i)
//
//	# The records of another file, named relative to this one.
//	include shop.inc
//
//	query rowsort
//	select kind, count(*), avg(id) from pets group by kind
//	----
//	VARCHAR | BIGINT | DOUBLE
//	"cat" | 666 | 499.5
//	NULL | 334 | 499.5
//
//	# gqe's message must hold the text, if any is given, in either case. DuckDB must fail too, unless the record is
//	# "statement unsupported", which expects an error of that kind.
//	statement error overflow
//	select 2147483647 + id from pets
//
//	# Any rows are not checked. What the statement makes or sets holds for the rest of the file, except in "table" records.
//	statement ok
//	create view cats as select * from pets where kind = 'cat'
//
// A result is a line of column types and then a line for each row. Values are spelled as DuckDB casts them to text,
// and strings are quoted as in JSON. Floats match to a relative 1e-9, and all else exactly. A result of more than 100
// rows with no floats is kept as "N rows hashing to MD5". These words may follow "query":
//
//	rowsort   the rows may come in any order
//	names     a line of column names comes first
//	notypes   there is no line of types
//
// "query" followed by type letters, such as "query IRT valuesort", is SQLite's sqllogictest form: one value a line,
// R with three decimals, and "N values hashing to MD5".
//
// # Modes
//
// The modes are cpu, no-optimizer, tiny-batches, colliding-hashes, always-spill, via-substrait and gpu, which runs the real
// kernels on the host emulator. GQE_FULL=1 adds the variants on the emulator, such as gpu-always-spill; without it, only
// spill.test has that one. The plan verifier is always on. always-spill divides the rows of every join, grouping and sort
// and sends each chunk down a tier, and fails a file that has any of them and spills nothing. via-substrait writes each
// query as Substrait and reads it back, does the same with its stages, and fails if those changed.
// three-ranks and three-ranks-spill run on three engines in this process, which divide every table, however few its rows.
// Each mode must prove that it took effect, and each file must end with no bytes or goroutines left.
//
// GQE_TEST_GPU=1 puts the machine's first card in the emulator's place, as real-gpu and its variants, and fails if
// there is none. A test compiled with "go test -c" finds the files when it is run from the root of the repository.
//
// A line "skipif WORD" before a record leaves it out of every mode whose name holds WORD; give the reason in a comment.
// A line "costly" there keeps it from the emulator, which compiles every pipeline, but for the plain gpu mode under GQE_FULL=1.
// A line "fallback" there says that the CPU computes one of its functions for the GPU; any other record must stay on the GPU.
// Tiny batches have 3 rows; the record "tiny N" sets another size for a file whose tables are large.
//
// TestGenerated runs random queries in the same modes; see docs/fuzzing.md.
//
// With GQE_CONFORMANCE set to the folder of outside test data, its cases/reported.test is replayed too, with a host
// budget of 100 MiB; and so is a share of SQLite's sqllogictest files, or all of them if GQE_FULL=1.
package sqltest
