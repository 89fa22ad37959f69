package memory

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

// pretendCard is a device tier that lies in the host's memory.
type pretendCard struct{ pool *Pool }

func rawBytes(b *Buffer) []byte { return (&Buffer{addr: b.addr, size: b.size}).Bytes() }

func (c pretendCard) Pool() *Pool { return c.pool }

func (pretendCard) Write(dst *Buffer, offset int64, src []byte) error {
	copy(rawBytes(dst)[offset:], src)
	return nil
}

func (pretendCard) Read(dst []byte, src *Buffer, offset int64) error {
	copy(dst, rawBytes(src)[offset:])
	return nil
}

func (c pretendCard) Copy(dst *Buffer, offset int64, src *Buffer) error {
	return c.Write(dst, offset, rawBytes(src))
}

func (pretendCard) Move(moves []Move) error {
	for _, m := range moves {
		copy(rawBytes(m.Dst)[m.Offset:], rawBytes(m.Src))
	}
	return nil
}

func (pretendCard) Fill(*Buffer, byte) error { return errors.ErrUnsupported }

// rig is tiers that must be empty when the test ends.
type rig struct {
	*Tiers
	t *testing.T
}

// newRig has no card if device is 0.
func newRig(t *testing.T, device, host, disk int64) rig {
	file, err := NewSpillFile(t.TempDir(), disk)
	if err != nil {
		t.Fatal(err)
	}
	var card Space
	if device > 0 {
		untrimmable := struct{ Allocator }{&mappings{nil, map[uintptr]mapping{}}} // as a card's memory is
		card = pretendCard{NewArena(Device, device, untrimmable)}
	}
	r := rig{NewTiers(NewHostArena(host, nil), card, file), t}
	t.Cleanup(func() {
		r.Settle()
		if err := errors.Join(r.Top().Pool().Close(), r.Host().Close()); err != nil || file.InUse() != 0 || file.file != nil {
			t.Errorf("%d bytes are left on the disk, in the file %v; closing the pools: %v", file.InUse(), file.file, err)
		}
	})
	return r
}

func noise(seed int, size int64) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(b) // it never fails
	return b
}

// tryPark makes a parcel of noise: of separate buffers if seed is odd, and otherwise of a group.
func (r rig) tryPark(seed int, turn Turn, sizes ...int64) (_ *Parcel, err error) {
	reservation := r.Top().Pool().Reserve("test")
	var buffers []*Buffer
	if seed%2 == 0 {
		buffers, err = reservation.AllocGroup(sizes)
	}
	for len(buffers) < len(sizes) && err == nil {
		var b *Buffer
		b, err = reservation.Alloc(sizes[len(buffers)])
		buffers = append(buffers, b)
	}
	if err != nil {
		ReleaseAll(buffers)
		return nil, err
	}
	for i, b := range buffers {
		copy(rawBytes(b), noise(seed+i, b.size))
	}
	return r.Park("test", turn, buffers)
}

func (r rig) park(seed int, turn Turn, sizes ...int64) *Parcel {
	r.t.Helper()
	p, err := r.tryPark(seed, turn, sizes...)
	if err != nil {
		r.t.Fatal(err)
	}
	return p
}

// take checks and releases what park made.
func (r rig) take(p *Parcel, seed int) {
	r.t.Helper()
	buffers, err := p.Take()
	defer ReleaseAll(buffers)
	if err != nil || !slices.Equal(sizesOf(buffers), p.sizes) {
		r.t.Errorf("parcel %d came back with sizes %v for %v, and error %v", seed, sizesOf(buffers), p.sizes, err)
	}
	for i, b := range buffers {
		if b.tier != r.Top().Pool().tier || !bytes.Equal(rawBytes(b), noise(seed+i, b.size)) {
			r.t.Errorf("buffer %d of parcel %d came back changed, or in the wrong tier", i, seed)
		}
	}
}

func TestParcelsSurviveAndGoDownEachTierOnce(t *testing.T) {
	var all Traffic
	for seed := range 12 {
		r := newRig(t, int64(seed%3)<<19, 1<<19, 0)
		r.Eager = seed%4 == 3
		var workers sync.WaitGroup
		var parked [3]int64
		for worker := range parked {
			workers.Go(func() {
				random, waiting := rand.New(rand.NewPCG(uint64(seed), uint64(worker))), map[int]*Parcel{}
				for i := range 60 {
					sizes := []int64{random.Int64N(20_000), random.Int64N(3), random.Int64N(9000)}[:1+random.IntN(3)]
					p, err := r.tryPark(i, Turn{random.Int64N(5)}, sizes...)
					if err != nil {
						t.Errorf("seed %d: %v", seed, err)
						break
					}
					waiting[i], parked[worker] = p, parked[worker]+p.Size()
					if early := random.IntN(4 * (i + 1)); waiting[early] != nil {
						r.take(waiting[early], early)
						delete(waiting, early)
					}
				}
				for i, p := range waiting {
					r.take(p, i)
				}
			})
		}
		workers.Wait()
		r.Settle()
		moved := r.Traffic()
		if total := parked[0] + parked[1] + parked[2]; max(moved.ToHost.Bytes, moved.ToDisk.Bytes) > total || moved.FromDisk.Bytes > moved.ToDisk.Bytes {
			t.Errorf("seed %d: %d bytes were parked, yet the traffic is %+v", seed, total, moved)
		}
		all = all.Plus(moved)
	}
	if min(all.ToHost.Bytes, all.ToDevice.Bytes, all.ToDisk.Bytes, all.FromDisk.Bytes) == 0 {
		t.Errorf("some direction was never used: %+v", all)
	}
}

func TestEvictionTakesWhatIsNeededLast(t *testing.T) {
	const size = 30 << 10
	r := newRig(t, 1<<20, 16<<20, 0)
	parcels := make([]*Parcel, 28)
	for _, turn := range rand.New(rand.NewPCG(1, 2)).Perm(len(parcels)) {
		parcels[turn] = r.park(turn, Turn{int64(turn / 4)}.Then(int64(turn%4)), size)
	}
	if r.Traffic() != (Traffic{}) {
		t.Fatalf("with room to spare, the traffic is %+v", r.Traffic())
	}
	// The parcels lie in no order, so this much in one piece also needs those that stay to be moved together.
	large, err := r.Top().Pool().Reserve("test").Alloc(500 << 10)
	if err != nil {
		t.Fatal(err)
	}
	defer large.Release()
	r.Settle()
	stayed := slices.IndexFunc(parcels, func(p *Parcel) bool { return p.Tier() == Host })
	if fit := int((r.Top().Pool().Limit() - large.Size() - r.Top().Pool().Headroom()) / (size + Alignment)); stayed < fit {
		t.Errorf("only the first %d parcels stayed, though %d fit", stayed, fit)
	}
	for turn, p := range parcels {
		if (p.Tier() == Device) != (turn < stayed) {
			t.Errorf("parcel %d stayed though parcel %d left", turn, stayed)
		}
	}
	for turn, p := range parcels {
		r.take(p, turn)
	}
}

func TestAnOpenParcelIsNotMovedWithinItsArena(t *testing.T) {
	r := newRig(t, 1<<20, 16<<20, 0)
	var open [][]*Buffer
	var parcels []*Parcel
	for i := range 16 {
		parcels = append(parcels, r.park(i, nil, 60<<10))
	}
	for i, p := range parcels {
		if i%4 < 2 {
			buffers, err := p.Open()
			defer p.Release()
			if err != nil {
				t.Fatal(err)
			}
			open = append(open, buffers, []*Buffer{{addr: buffers[0].addr}})
		} else {
			p.Release()
		}
	}
	if b, err := r.Top().Pool().Reserve("test").Alloc(400 << 10); !errors.Is(err, ErrNoRoom) {
		b.Release()
		t.Errorf("no hole is large enough, yet the error is %v", err)
	}
	for pair := range slices.Chunk(open, 2) {
		if pair[0][0].addr != pair[1][0].addr {
			t.Error("a buffer moved while it was in use")
		}
		ReleaseAll(pair[0])
	}
}

func TestAReceiverShortOfMemoryStoresStraightIntoALowerTier(t *testing.T) {
	const size = 100 << 10
	sender, r := newRig(t, 1<<20, 1<<20, 0), newRig(t, 1<<19, 1<<19, 0)
	var parcels []*Parcel
	var tiers []Tier
	for i := range 10 {
		sent, err := sender.park(i, nil, size).Take()
		if err != nil {
			t.Fatal(err)
		}
		p, err := r.Admit("test", nil, sent)
		if ReleaseAll(sent); err != nil {
			t.Fatal(err)
		}
		parcels, tiers = append(parcels, p), append(tiers, p.Tier())
	}
	if want := []Tier{Device, Device, Device, Host, Host, Host, Host, Disk, Disk, Disk}; !slices.Equal(tiers, want) {
		t.Errorf("the parcels went to %v, want %v", tiers, want)
	}
	if moved := r.Traffic(); moved.ToHost.Bytes != 4*size || moved.ToDisk.Bytes != 3*size || moved.Diverted != 7*size || moved.Evicted != 0 {
		t.Errorf("each parcel should have been copied once, but the traffic is %+v", moved)
	}
	for i, p := range parcels {
		r.take(p, i)
	}
}

func TestAFullLastTierNamesItsFlag(t *testing.T) {
	r := newRig(t, 1<<19, 1<<19, 0)
	r.disk = nil
	r.exhaust("--host-memory")
}
