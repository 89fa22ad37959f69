// The structures that Arrow's C data and stream interfaces prescribe, and what Go cannot do with them itself.
#include <stdint.h>

struct ArrowSchema {
  const char *format, *name, *metadata;
  int64_t flags, n_children;
  struct ArrowSchema **children, *dictionary;
  void (*release)(struct ArrowSchema *);
  void *private_data;
};

struct ArrowArray {
  int64_t length, null_count, offset, n_buffers, n_children;
  const void **buffers;
  struct ArrowArray **children, *dictionary;
  void (*release)(struct ArrowArray *);
  void *private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
  int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
  const char *(*get_last_error)(struct ArrowArrayStream *);
  void (*release)(struct ArrowArrayStream *);
  void *private_data;
};

#pragma GCC visibility push(hidden)
// These two give NULL, or why the stream failed.
const char *stream_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out);
const char *stream_next(struct ArrowArrayStream *stream, struct ArrowArray *out);
// Fills out with a view of schema in which Polars' own formats are standard ones. Release the view first.
void standard_schema(const struct ArrowSchema *schema, struct ArrowSchema *out);
// Has a forked child drop what this stream of Go's gives without calling Go, which has no threads there.
void guard_stream(struct ArrowArrayStream *stream);
#pragma GCC visibility pop
