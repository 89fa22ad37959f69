package parquet

import (
	"unsafe"

	"github.com/gqe/gqe/memory"
)

// scratch is bytes from a pool that grow on demand. Every slice of them has memory.Slack of spare capacity, which the
// bit-packing routines ask for.
type scratch struct {
	from   memory.Reservation
	buffer *memory.Buffer
}

// resize gives n bytes, of which the first keep are as they were.
func (s *scratch) resize(n, keep int) ([]byte, error) {
	if old := s.buffer; old == nil || old.Size() < int64(n+memory.Slack) {
		if keep == 0 {
			s.release()
		}
		b, err := s.from.Alloc(int64(n + keep/2 + memory.Slack))
		if err != nil {
			return nil, err
		}
		copy(b.Bytes()[:keep], s.buffer.Bytes())
		s.release()
		s.buffer = b
	}
	return s.buffer.Bytes()[:n], nil
}

// sized gives n unset elements.
func sized[T any](s *scratch, n int) ([]T, error) {
	var zero T
	b, err := s.resize(n*int(unsafe.Sizeof(zero)), 0)
	return viewAs[T](b), err
}

func (s *scratch) release() {
	s.buffer.Release()
	s.buffer = nil
}
