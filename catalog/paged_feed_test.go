package catalog

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// lateIntake makes each copy as late as it may.
type lateIntake struct {
	card, pending []byte
	offset        int64
}

func (in *lateIntake) Send(_ int, offset int64, src []byte) error {
	copy(in.card[in.offset:], in.pending)
	in.offset, in.pending = offset, src
	return nil
}

func (in *lateIntake) Close() error { return in.Send(0, 0, nil) }

func TestFedBytesSurviveStagesAndTrays(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, tray := range []int{0, 100, 256} {
		var want []byte
		var segments []segment
		for _, size := range []int{1, 99, 0, 1000, 5003, 256} {
			stored := make([]byte, size)
			_, _ = random.Read(stored)
			segments = append(segments, segment{offset: int64(len(want)), pages: &Pages{Read: func(to Outlet) error { return Write(to, stored) }}})
			want = append(want, stored...)
		}
		in := &lateIntake{card: make([]byte, len(want))}
		f := feeder{intake: in, stage: make([]byte, 1000), other: make([]byte, 1000), tray: make([]byte, tray)}
		for _, run := range runsOf(segments, 1000) {
			if err := f.feed(run); err != nil {
				t.Fatal(err)
			}
		}
		if err := in.Close(); err != nil || !bytes.Equal(in.card, want) {
			t.Errorf("with a tray of %d bytes, the card has other bytes (%v)", tray, err)
		}
	}
}
