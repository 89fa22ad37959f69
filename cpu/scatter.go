package cpu

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// places is a row number for each partition.
type places [pipeline.MaxPartitions]int64

// Scatter implements pipeline.Device.
func (d *Device) Scatter(
	ctx context.Context, targets *memory.Column, sources []pipeline.Flat, place func(rows []int64) ([][]*memory.Buffer, error),
) (err error) {
	defer fault.Recover(&err)
	of, starts := targets.Data.Bytes(), make([]places, d.chunks(targets.Len))
	err = d.eachChunk(ctx, targets.Len, func(chunk int, from, to int64) {
		counts := &starts[chunk]
		for _, p := range of[from:to] {
			counts[p]++
		}
	})
	if err != nil {
		return err
	}
	rows := make([]int64, targets.Range.Hi.Int64()+1)
	for chunk := range starts {
		for p := range rows {
			starts[chunk][p], rows[p] = rows[p], rows[p]+starts[chunk][p]
		}
	}
	buffers, err := place(rows)
	if err != nil {
		return err
	}
	return d.eachChunk(ctx, targets.Len, func(chunk int, from, to int64) {
		for i, s := range sources {
			spreaders[s.Width](s.Data, from, of[from:to], &starts[chunk], buffers, i)
		}
	})
}

var spreaders = [...]func(*memory.Buffer, int64, []byte, *places, [][]*memory.Buffer, int){
	1: spread[uint8], 2: spread[uint16], 4: spread[uint32], 8: spread[uint64], 16: spread[[2]uint64],
}

func spread[T any](source *memory.Buffer, from int64, targets []byte, starts *places, buffers [][]*memory.Buffer, column int) {
	var to [pipeline.MaxPartitions][]T
	for p, partition := range buffers {
		if partition != nil {
			to[p] = memory.View[T](partition[column])
		}
	}
	next, values := *starts, memory.View[T](source)[from:][:len(targets)]
	for i, p := range targets {
		to[p][next[p]] = values[i]
		next[p]++
	}
}
