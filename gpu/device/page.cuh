// A Parquet page, as the host describes it to the kernels that decompress and decode it.

// As package pipeline numbers them.
enum Codec : u64 { STORED, SNAPPY, LZ4, ZSTD };
enum Encoding : u64 { ENTRIES, PLAIN, CODES, BIT_RUNS, DELTAS, SPLIT_BYTES };
enum Levels : u64 { NO_LEVELS, PREFIXED_LEVELS, LEVELS_APART };
enum Form : u64 { SIGNED = 1, UNSIGNED, BIG_ENDIAN_FORM, JULIAN, BIT, BYTES, UTF8 };
enum Unit : u64 { AS_STORED, MILLISECONDS, NANOSECONDS };

struct Piece;

struct Page {
  const u8* stored;  // after the levels that lie apart
  u8* body;          // the same bytes decompressed
  u64* dense;        // room for each value that must be decoded ahead: a word, or two for a string; before that, for ZSTD's literals
  const u8* entries; // the dictionary's body, or its dense strings
  i64 size, body_size, level_bytes, entry_count, width, values, skip, take, least, greatest;
  u64 codec, encoding, levels, form, unit;
  u8 *out, *valid;  // at the page's first row
  u64 out_width, filler;
  u32* refused;
  Piece* pieces;  // null unless several warps decompress it
};

// SNAPPY_PIECE bytes of a page's body.
struct Piece {
  u64 start;  // in the stored bytes
  const Page* page;
};

struct PageParams {
  Page* pages;
  i64 count;
  Piece* pieces;  // zeros at first
  i64 piece_count;
};
