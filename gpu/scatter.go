package gpu

import (
	"context"
	"errors"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// As device/scatter.cu has them.
const (
	tileRows      = codegen.Threads * 16
	copyTaskBytes = codegen.Threads * 16 * 4
)

// Scatter implements pipeline.Device.
func (d *Device) Scatter(
	ctx context.Context, targets *memory.Column, sources []pipeline.Flat, place func(rows []int64) ([][]*memory.Buffer, error),
) error {
	j := d.newJob(ctx, "routing")
	defer j.close()
	rows := make([]int64, targets.Range.Hi.Int64()+1)
	partitions, tiles := int64(len(rows)), ceilDiv(targets.Len, tileRows)
	counts, totals := j.alloc(8*partitions*tiles), j.zeros(8*partitions)
	args := []uint64{address(targets.Data), uint64(targets.Len), uint64(tiles), uint64(partitions), address(counts), address(totals), 0, 0}
	j.each(scatterKernels, "count_targets", tiles*codegen.Threads, args...)
	j.do(func() error { return j.Read(memory.AsBytes(rows), totals, 0) })
	j.prefixSums(counts, partitions*tiles) // while the host finds places

	var places [][]*memory.Buffer
	if j.do(func() (err error) { places, err = place(rows); return err }); j.err != nil || len(sources) == 0 {
		return j.err
	}
	var columns []uint64
	for i, s := range sources {
		j.expect("scatter_rows", load{bytes: 2 * targets.Len * s.Width})
		columns = append(columns, address(s.Data), uint64(s.Width))
		for p, buffers := range places {
			if columns = append(columns, 0); rows[p] > 0 {
				columns[len(columns)-1] = uint64(within(buffers[i], 0, rows[p]*s.Width))
			}
		}
	}
	args[6], args[7] = address(j.upload(memory.AsBytes(columns))), uint64(len(sources))
	j.launch(scatterKernels, "scatter_rows", tiles*codegen.Threads, args...)
	return j.err
}

// Move implements memory.Space.
func (d *Device) Move(moves []memory.Move) error {
	if len(moves) == 0 {
		return nil
	}
	toCard := moves[0].Dst.Tier() == memory.Device
	if toCard && moves[0].Src.Tier() == memory.Device {
		return d.copyMany(moves)
	}
	spans := make([]cuda.Span, len(moves))
	for i, m := range moves {
		if size := m.Src.Size(); toCard {
			spans[i] = cuda.Span{Card: within(m.Dst, m.Offset, size), Host: m.Src.Bytes()}
		} else {
			spans[i] = cuda.Span{Card: within(m.Src, 0, size), Host: m.Dst.Bytes()[m.Offset : m.Offset+size]}
		}
	}
	return d.driver.Transfer(toCard, spans)
}

// copyMany needs no memory, but is faster with room for a list of the moves.
func (d *Device) copyMany(moves []memory.Move) error {
	if len(moves) > 2 {
		if err := d.copyListed(moves); !errors.Is(err, memory.ErrNoRoom) {
			return err
		}
	}
	for _, m := range moves {
		if err := d.Copy(m.Dst, m.Offset, m.Src); err != nil {
			return err
		}
	}
	return nil
}

func (d *Device) copyListed(moves []memory.Move) error {
	j := d.newJob(context.Background(), "copying")
	defer j.close()
	var copies []uint64
	var tasks int64
	for _, m := range moves {
		size := m.Src.Size()
		copies = append(copies, uint64(within(m.Dst, m.Offset, size)), address(m.Src), uint64(size), uint64(tasks))
		tasks += max(ceilDiv(size, copyTaskBytes), 1)
	}
	j.launch(scatterKernels, "copy_many", tasks*codegen.Threads, address(j.upload(memory.AsBytes(copies))), uint64(len(moves)))
	return j.err
}

// Pin implements memory.Pinner.
func (d *Device) Pin(addr uintptr, size int64) error { return d.driver.Pin(addr, size) }

// Unpin implements memory.Pinner.
func (d *Device) Unpin(addr uintptr) { d.driver.Unpin(addr) }
