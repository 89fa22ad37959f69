package parquet

import "testing"

// The sizes are those of pyarrow's chunks of a million rows.
func TestADictionarysSizeStandsInForACount(t *testing.T) {
	for _, c := range []struct {
		lo, hi               string
		dictionary, expanded int64
		least, most          int64
	}{
		{"A", "R", 31, 258_354, 2, 6},
		{"AIR", "TRUCK", 69, 398_089, 4, 14},
		{"COLLECT COD", "TAKE BACK RETURN", 83, 268_043, 2, 8},
		{"a comment", "the last comment", 445_829, 32_054_001, 0, 0}, // the dictionary filled up
		{"a", "b", 0, 258_354, 0, 0},
		{"a", "b", -5, 258_354, 0, 0},
	} {
		m := chunkMetadata{NumValues: 1 << 20, DataPageOffset: 100 + c.dictionary, CompressedSize: c.expanded, UncompressedSize: c.expanded}
		m.DictionaryPageOffset.V, m.Statistics.V = 100, statistics{Min: []byte(c.lo), Max: []byte(c.hi)}
		if got := m.dictionaryStrings(); got < c.least || got > c.most {
			t.Errorf("%+v: %d strings", c, got)
		}
	}
}
