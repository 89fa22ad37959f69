package cuda

import (
	"bytes"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

func TestAHandleIsPassedWholeAndUnimportWaits(t *testing.T) {
	d, _ := openMock(t)
	slab, copied := allocate(t, d, 8), allocate(t, d, 8)
	h, err := d.Export(slab)
	check(t, err)
	mapped, err := d.Import(h)
	check(t, err)
	check(t, d.Fill(slab, 7, 8))
	check(t, d.Copy(copied, mapped, 8))
	d.Unimport(mapped)
	check(t, d.Interrupt(slab, 0)) // which would overtake a copy that was still queued
	got := make([]byte, 8)
	if check(t, d.Read(got, copied)); !bytes.Equal(got, bytes.Repeat([]byte{7}, 8)) {
		t.Errorf("got %x", got)
	}
	h[len(h)-1]++
	_, err = d.Import(h)
	wantError(t, err, fault.Internal, "cuIpcOpenMemHandle_v2")
}
