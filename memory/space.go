package memory

// Space is a pool with the means to fill and read its buffers. Its methods borrow their arguments, are safe to call
// concurrently, and take effect before any later call on the same Space.
type Space interface {
	Pool() *Pool
	// Write copies host bytes into dst at a byte offset.
	Write(dst *Buffer, offset int64, src []byte) error
	// Read fills dst from src at a byte offset.
	Read(dst []byte, src *Buffer, offset int64) error
	// Copy copies all of src into dst at a byte offset.
	Copy(dst *Buffer, offset int64, src *Buffer) error
	// Move makes many copies at once, all between the same two tiers. Those between the host and a device come after
	// earlier calls but run beside other goroutines' later ones, and are complete on return.
	Move(moves []Move) error
	// Fill sets every byte of dst.
	Fill(dst *Buffer, value byte) error
}

// Move is a copy of all of Src into Dst at a byte offset.
type Move struct {
	Dst    *Buffer
	Offset int64
	Src    *Buffer
}

// HostSpace is the Space of a host pool.
func HostSpace(p *Pool) Space { return hostSpace{p} }

type hostSpace struct{ pool *Pool }

func (h hostSpace) Pool() *Pool { return h.pool }

func (hostSpace) Write(dst *Buffer, offset int64, src []byte) error {
	copy(dst.Bytes()[offset:offset+int64(len(src))], src)
	return nil
}

func (hostSpace) Read(dst []byte, src *Buffer, offset int64) error {
	copy(dst, src.Bytes()[offset:offset+int64(len(dst))])
	return nil
}

func (h hostSpace) Copy(dst *Buffer, offset int64, src *Buffer) error {
	return h.Write(dst, offset, src.Bytes())
}

func (h hostSpace) Move(moves []Move) error {
	for _, m := range moves {
		copy(m.Dst.Bytes()[m.Offset:m.Offset+m.Src.size], m.Src.Bytes())
	}
	return nil
}

func (hostSpace) Fill(dst *Buffer, value byte) error {
	b := dst.Bytes()
	if value == 0 || len(b) == 0 {
		clear(b)
		return nil
	}
	b[0] = value
	for done := 1; done < len(b); done *= 2 {
		copy(b[done:], b[:done])
	}
	return nil
}

// Upload copies host bytes into a new buffer of s.
func Upload(s Space, name string, src []byte) (*Buffer, error) {
	b, err := s.Pool().Reserve(name).Alloc(int64(len(src)))
	if err != nil {
		return nil, err
	}
	if err := s.Write(b, 0, src); err != nil {
		b.Release()
		return nil, err
	}
	return b, nil
}

// Filled is a new buffer of s with every byte set to value.
func Filled(s Space, name string, size int64, value byte) (*Buffer, error) {
	b, err := s.Pool().Reserve(name).Alloc(size)
	if err != nil {
		return nil, err
	}
	if err := s.Fill(b, value); err != nil {
		b.Release()
		return nil, err
	}
	return b, nil
}
