// A forked child has none of Go's threads, so it must drop what it inherits without calling Go.
#include <unistd.h>

#include "arrow.h"
#include "gqe.h"

static pid_t loader;
__attribute__((constructor)) static void note_loader(void) { loader = getpid(); }

void gqe_free_unforked(gqe_handle any);

void gqe_free(gqe_handle any) {
  if (any && getpid() == loader) gqe_free_unforked(any);
}

// Every stream and array of Go's has the same functions.
static int (*_Atomic go_next)(struct ArrowArrayStream *, struct ArrowArray *);
static void (*_Atomic go_release)(struct ArrowArray *);

static void release_array(struct ArrowArray *array) {
  if (getpid() == loader) go_release(array);
  array->release = NULL;
}

static void guard_array(struct ArrowArray *array) {
  go_release = array->release;
  array->release = release_array;
  for (int64_t i = 0; i < array->n_children; i++) guard_array(array->children[i]);
  if (array->dictionary) guard_array(array->dictionary);
}

static int next_array(struct ArrowArrayStream *stream, struct ArrowArray *out) {
  int code = go_next(stream, out);
  if (code == 0 && out->release) guard_array(out);
  return code;
}

void guard_stream(struct ArrowArrayStream *stream) {
  go_next = stream->get_next;
  stream->get_next = next_array;
}
