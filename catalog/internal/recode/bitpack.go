package recode

import (
	"context"
	"math"
	"math/bits"

	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

// packer is integers that fit a word. Each call is for one block, which starts at row from.
type packer interface {
	// measure leaves the block's width in its Start.
	measure(from int64) memory.PackedBlock
	pack(from int64, b memory.PackedBlock, words []uint64)
	// unpack sets the rows that there are, and from may be negative.
	unpack(from int64, b memory.PackedBlock, words []uint64)
}

// Packable reports whether columns of a storage can be bit-packed.
func Packable(s memory.Storage) bool { return s < memory.I128 }

// BitPack packs a whole column of a Packable storage, which it borrows. It gives nil if that would save less than an eighth.
func BitPack(ctx context.Context, r memory.Reservation, threads int, c *memory.Column) (_ *memory.Column, err error) {
	count := (c.Len + memory.PackedRows - 1) / memory.PackedRows
	out, in := *c, integersOf(c).(packer)
	if out.Blocks, err = r.Alloc((count + 1) * memory.PackedBlockBytes); err != nil {
		return nil, err
	}
	defer out.Blocks.Release()
	blocks := memory.View[memory.PackedBlock](out.Blocks)
	if err := eachBlock(ctx, threads, count, func(i int64) { blocks[i] = in.measure(i * memory.PackedRows) }); err != nil {
		return nil, err
	}
	var units int64
	blocks[count] = memory.PackedBlock{}
	for i := range blocks {
		blocks[i].Start, units = uint32(units), units+int64(blocks[i].Start)
	}
	if units > math.MaxUint32 || units*memory.PackedUnit+out.Blocks.Size() > c.Data.Size()/8*7 {
		return nil, nil
	}
	if out.Data, err = r.Alloc(units * memory.PackedUnit); err != nil {
		return nil, err
	}
	defer out.Data.Release()
	if err := eachBlock(ctx, threads, count, func(i int64) { in.pack(i*memory.PackedRows, blocks[i], wordsOf(&out, i)) }); err != nil {
		return nil, err
	}
	return out.Retain(), nil
}

// BitUnpack undoes BitPack for a borrowed column on the host, or for a slice of one.
func BitUnpack(ctx context.Context, r memory.Reservation, threads int, c *memory.Column) (_ *memory.Column, err error) {
	out, blocks := *c, memory.View[memory.PackedBlock](c.Blocks)
	out.Packing = memory.Packing{}
	if out.Data, err = r.Alloc(c.Len * c.Storage.Width()); err != nil {
		return nil, err
	}
	defer out.Data.Release()
	to := integersOf(&out).(packer)
	err = eachBlock(ctx, threads, int64(len(blocks)-1), func(i int64) { to.unpack(i*memory.PackedRows-c.Skip, blocks[i], wordsOf(c, i)) })
	if err != nil {
		return nil, err
	}
	return out.Retain(), nil
}

func eachBlock(ctx context.Context, threads int, count int64, do func(block int64)) error {
	const together = 256
	return parallel.For(ctx, threads, int((count+together-1)/together), func(_, task int) error {
		for i := int64(task) * together; i < min(int64(task+1)*together, count); i++ {
			do(i)
		}
		return nil
	})
}

const unitWords = memory.PackedUnit / 8

func wordsOf(c *memory.Column, block int64) []uint64 {
	blocks := memory.View[memory.PackedBlock](c.Blocks)[block:]
	return memory.View[uint64](c.Data)[(int64(blocks[0].Start)-c.Origin)*unitWords : (int64(blocks[1].Start)-c.Origin)*unitWords]
}

func (in narrow[T]) block(from int64) narrow[T] {
	return in[max(from, 0):min(from+memory.PackedRows, int64(len(in)))]
}

func (in narrow[T]) measure(from int64) memory.PackedBlock {
	in = in.block(from)
	values := in.bounds()
	least := values.Lo.Lo
	span := values.Hi.Lo - least
	// The greatest common divisor finds whole numbers kept as decimals, and dates or seconds kept as microseconds.
	step := span
	for i := 0; i < len(in) && step > 1; i++ {
		for rest := (uint64(in[i]) - least) % step; rest != 0; {
			step, rest = rest, step%rest
		}
	}
	if step == 0 || step > math.MaxUint32 {
		step = 1
	}
	return memory.PackedBlock{Least: int64(least), Start: uint32(bits.Len64(span / step)), Step: uint32(step)}
}

func (in narrow[T]) pack(from int64, b memory.PackedBlock, words []uint64) {
	width := uint(len(words) / unitWords)
	var word uint64
	var used uint
	for _, v := range in.block(from) {
		code := uint64(v) - uint64(b.Least)
		if b.Step > 1 {
			code /= uint64(b.Step)
		}
		word |= code << used
		if used += width; used >= 64 {
			used -= 64
			words[0], words, word = word, words[1:], code>>(width-used)
		}
	}
	if clear(words); len(words) > 0 {
		words[0] = word
	}
}

func (in narrow[T]) unpack(from int64, b memory.PackedBlock, words []uint64) {
	out, width := in.block(from), uint64(len(words)/unitWords)
	for i := range out {
		var code uint64
		if bit := (uint64(i) + uint64(max(-from, 0))) * width; width > 0 {
			if code = words[bit/64] >> (bit % 64); bit%64+width > 64 {
				code |= words[bit/64+1] << (64 - bit%64)
			}
		}
		out[i] = T(uint64(b.Least) + uint64(b.Step)*(code&(1<<width-1)))
	}
}
