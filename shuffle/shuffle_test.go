package shuffle

import (
	"context"
	"errors"
	"sync"
	"testing"
)

type chunk struct{ id, released int }

func (c *chunk) Size() int64 { return 10 }
func (c *chunk) Release()    { c.released++ }

func TestEveryChunkComesOutOnceInItsPartition(t *testing.T) {
	const partitions, each = 4, 50
	s := New[*chunk](partitions)
	defer s.Close()
	var consumers, producers sync.WaitGroup
	for p := range partitions {
		consumers.Go(func() {
			chunks, err := s.Extract(t.Context(), p)
			if err != nil || len(chunks) != each {
				t.Errorf("partition %d: %d chunks, %v", p, len(chunks), err)
			}
			for i, c := range chunks {
				if c.id != p*each+i {
					t.Errorf("partition %d has chunk %d at %d", p, c.id, i)
				}
			}
			if again, err := s.Extract(t.Context(), p); err != nil || len(again) != 0 {
				t.Errorf("partition %d came out twice", p)
			}
		})
		producers.Go(func() {
			for i := range each {
				if err := s.Insert(p, &chunk{id: p*each + i}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	producers.Wait()
	s.Finish()
	consumers.Wait()
	if s.Bytes() != 10*partitions*each {
		t.Errorf("Bytes = %d", s.Bytes())
	}
}

func TestNothingIsLeakedOrWaitedForInVain(t *testing.T) {
	s, kept, astray, late := New[*chunk](1), &chunk{}, &chunk{}, &chunk{}
	if s.Insert(0, kept) != nil || s.Insert(1, astray) == nil {
		t.Fatal("only partition 0 exists")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Extract(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("Extract before Finish: %v", err)
	}
	s.Finish()
	if err := s.Insert(0, late); !errors.Is(err, ErrClosed) {
		t.Errorf("Insert after Finish: %v", err)
	}
	s.Close()
	if _, err := s.Extract(t.Context(), 0); !errors.Is(err, ErrClosed) {
		t.Errorf("Extract after Close: %v", err)
	}
	if kept.released != 1 || astray.released != 1 || late.released != 1 {
		t.Errorf("released %d, %d and %d times", kept.released, astray.released, late.released)
	}
}
