package cpu

import (
	"bytes"
	"testing"

	"github.com/gqe/gqe/memory"
)

func TestThreadsShareCopiesAcrossTheirBorders(t *testing.T) {
	d := newDevice(t, 1<<20, Options{Threads: 3, VectorRows: 1})
	const size, gap = 40000, 7
	to, err := memory.Filled(d, "test", size, 0xee)
	check(t, err)
	defer to.Release()
	want, at := bytes.Repeat([]byte{0xee}, size), 0
	var moves []memory.Move
	for _, n := range []int{0, 1, 1023, 0, 20001, 5, 9000, 0} {
		for i := range n {
			want[at+i] = byte(i % 251)
		}
		from, err := memory.Upload(d, "test", want[at:at+n])
		check(t, err)
		defer from.Release()
		moves, at = append(moves, memory.Move{Dst: to, Offset: int64(at), Src: from}), at+n+gap
	}
	if check(t, d.Move(moves)); !bytes.Equal(to.Bytes(), want) {
		t.Error("the bytes differ")
	}
}
