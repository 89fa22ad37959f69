package table

import (
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// sampleChunk has a nullable number, text, and codes with a dictionary.
func sampleChunk(t testing.TB) (shuffle.Chunk, []int64) {
	sizes, pool := []int64{24, 3, 16, 9, 3, 12, 5}, memory.NewHostPool(1<<20)
	b, err := pool.Reserve("test").AllocGroup(sizes)
	if err != nil {
		t.Fatal(err)
	}
	defer memory.ReleaseAll(b)
	chunk := encode(&memory.Batch{Rows: 3, Columns: []*memory.Column{
		{Storage: memory.I64, Len: 3, Data: b[0], Valid: b[1]},
		{Storage: memory.Text32, Len: 3, Data: b[2], Text: b[3], Tight: true},
		{Storage: memory.U8, Len: 3, Data: b[4], Dict: &memory.Column{Storage: memory.Text32, Len: 2, Data: b[5], Text: b[6]}},
	}}, true)
	t.Cleanup(chunk.Release)
	return chunk, sizes
}

func TestAHeaderMustDescribeItsBuffers(t *testing.T) {
	chunk, sizes := sampleChunk(t)
	if err := checkHeader(1, chunk.Header, sizes); err != nil {
		t.Fatal(err)
	}
	for cut := range chunk.Header {
		if err := checkHeader(1, chunk.Header[:cut], sizes); fault.KindOf(err) != fault.Corrupt {
			t.Errorf("a header cut to %d bytes gave %v", cut, err)
		}
	}
	for i := range sizes {
		sizes[i]--
		if checkHeader(1, chunk.Header, sizes) == nil || checkHeader(1, chunk.Header, sizes[:i]) == nil {
			t.Errorf("buffer %d may be short or missing", i)
		}
		sizes[i]++
	}
}

func FuzzHeader(f *testing.F) {
	chunk, sizes := sampleChunk(f)
	f.Add(chunk.Header)
	f.Fuzz(func(t *testing.T, header []byte) {
		if checkHeader(1, header, sizes) != nil {
			return
		}
		b := decode(shuffle.Chunk{Header: header, Buffers: chunk.Buffers})
		b.Slice(0, b.Rows).Release() // which panics if a buffer is too small
		if Bytes(b) > 72 {
			t.Errorf("the batch claims %d bytes", Bytes(b))
		}
	})
}
