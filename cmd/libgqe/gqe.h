// The C interface of gqe. Any thread may call any function, but after fork only gqe_free, which then does nothing.
//
// Whatever can take long returns a job at once, so that its caller stays free to notice a signal. Data crosses as Arrow C streams.
#ifndef GQE_H
#define GQE_H

#include <stdint.h>

struct ArrowArrayStream;

// A job, an engine, a query, a loan, a rank, a shuffle or a table. Each is freed with gqe_free, which may be repeated. 0 is none.
typedef uint64_t gqe_handle;

// A call that returns one of these also sets *text, to NULL or to JSON that is freed with gqe_free_text. After GQE_FAILED it has
// "kind" and "message", and may have "line", "column", "excerpt" and "stack".
enum { GQE_DONE = 0, GQE_PENDING = 1, GQE_FAILED = 2 };
enum { GQE_SQL = 0, GQE_SUBSTRAIT = 1 };

// Waits so many milliseconds for a job. Unless the answer is GQE_PENDING, it frees the job, and sets *made if the job made something.
int gqe_wait(gqe_handle job, int64_t milliseconds, gqe_handle *made, char **text);
// Stops a job or a query, closes an engine, a rank or a shuffle, or drops a table. What takes more than half a second ends later.
void gqe_free(gqe_handle any);
void gqe_free_text(char *text);

// Makes a table with no columns.
gqe_handle gqe_table(void);
// Reads a stream into a table on the calling thread, for about so many milliseconds; call again after GQE_PENDING. With
// a name the stream is one more column, and with NULL it is records. The caller releases the stream.
int gqe_table_read(gqe_handle table, char *name, struct ArrowArrayStream *stream, int64_t milliseconds, char **text);
// Offers a table's records, any number of times. The stream outlives the table.
int gqe_table_export(gqe_handle table, struct ArrowArrayStream *stream, char **text);

// Each of the rest returns a job. Their arguments are copied or retained.

// Makes an engine, from a JSON object with the fields of engineOptions.
gqe_handle gqe_open(char *options);
// Closes an engine, a rank or a loan, if it is not yet freed, and fails if it leaked memory.
gqe_handle gqe_close(gqe_handle closer);
gqe_handle gqe_register(gqe_handle engine, char *name, gqe_handle table);
// Registers a table, and makes a loan. Freeing that drops the table.
gqe_handle gqe_lend(gqe_handle engine, char *name, gqe_handle table);
// paths is a JSON list of files, globs and folders.
gqe_handle gqe_register_files(gqe_handle engine, char *name, char *paths);
// Plans a statement, starts it, and makes a query. arguments is 0, or a table with one row and a column for each parameter.
gqe_handle gqe_query(gqe_handle engine, int language, char *text, int64_t length, gqe_handle arguments);
// Makes a table of a query's next rows: at least so many, or all that are left. Its text has "rows", "notices" and, once
// the query has ended, "stats".
gqe_handle gqe_fetch(gqe_handle query, int64_t rows);

// Makes one rank of a shuffle, from a JSON object with the fields of rankOptions. Its text has "address" and "device".
gqe_handle gqe_rank(char *options);
// addresses is a JSON list of all ranks', in the same order everywhere.
gqe_handle gqe_join(gqe_handle rank, char *addresses);
// Makes a shuffle of rows like the table's, from a JSON object with the fields of routing. Ranges are cut by a sample of them.
gqe_handle gqe_shuffle(gqe_handle rank, char *routing, gqe_handle table);
// Routes a table's rows. A table of 0 says that this rank has no more.
gqe_handle gqe_insert(gqe_handle shuffle, gqe_handle table);
// Makes a table of the next rows of one partition: at least so many, or all that it has left. Its text has "partition". After
// the last, it waits until no other rank needs this one, and makes nothing.
gqe_handle gqe_extract(gqe_handle shuffle, int64_t rows);

// Runs the gqe command on this process's arguments, and exits.
void gqe_main(void);

#endif
