#include "arrow.h"

#include <stdlib.h>
#include <string.h>

static const char *failure(struct ArrowArrayStream *stream, int code) {
  if (code == 0) return NULL;
  const char *why = stream->get_last_error(stream);
  return why ? why : strerror(code);
}

const char *stream_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
  return stream->release ? failure(stream, stream->get_schema(stream, out)) : "it has been read already";
}

const char *stream_next(struct ArrowArrayStream *stream, struct ArrowArray *out) { return failure(stream, stream->get_next(stream, out)); }

static void release_view(struct ArrowSchema *view) {
  for (int64_t i = 0; i < view->n_children; i++) {
    if (view->children[i]->release) release_view(view->children[i]);
    free(view->children[i]);
  }
  free(view->children);
  if (view->dictionary && view->dictionary->release) release_view(view->dictionary);
  free(view->dictionary);
  view->release = NULL;
}

static struct ArrowSchema *new_view(const struct ArrowSchema *schema) {
  struct ArrowSchema *view = malloc(sizeof *view);
  standard_schema(schema, view);
  return view;
}

void standard_schema(const struct ArrowSchema *schema, struct ArrowSchema *out) {
  *out = *schema;
  out->release = release_view;
  if (strcmp(schema->format, "_pli128") == 0) {
    out->format = "d:38,0";
    out->metadata = "\1\0\0\0\10\0\0\0gqe.type\7\0\0\0HUGEINT";
  } else if (strcmp(schema->format, "_plu128") == 0) {
    out->format = "d:39,0";  // which no query can read, but which does not block the other columns
  }
  out->children = calloc(schema->n_children, sizeof *out->children);
  for (int64_t i = 0; i < schema->n_children; i++) out->children[i] = new_view(schema->children[i]);
  if (schema->dictionary) out->dictionary = new_view(schema->dictionary);
}
