package draft

// Writer keeps what fits in its Room, and counts all of it.
type Writer struct {
	Room []byte
	Size int
}

// Byte writes one byte.
func (w *Writer) Byte(b byte) {
	if w.Size < len(w.Room) {
		w.Room[w.Size] = b
	}
	w.Size++
}

// Text writes s.
func (w *Writer) Text(s string) {
	if w.Size < len(w.Room) {
		copy(w.Room[w.Size:], s)
	}
	w.Size += len(s)
}

// Bytes writes b.
func (w *Writer) Bytes(b []byte) {
	if w.Size < len(w.Room) {
		copy(w.Room[w.Size:], b)
	}
	w.Size += len(b)
}

// Repeat writes s count times, if that is above zero.
func (w *Writer) Repeat(s string, count int) {
	for ; count > 0 && w.Size < len(w.Room); count-- {
		w.Text(s)
	}
	w.Size += max(count, 0) * len(s)
}

// Hex writes two hexadecimal digits in upper case.
func (w *Writer) Hex(b byte) {
	const digits = "0123456789ABCDEF"
	w.Byte(digits[b>>4])
	w.Byte(digits[b&15])
}

// String is what write writes, on the Go heap. It is for constants.
func String(write func(*Writer)) string {
	var measure Writer
	write(&measure)
	w := Writer{Room: make([]byte, measure.Size)}
	write(&w)
	return string(w.Room)
}

// Digit is the value of a hexadecimal digit in either case, or -1.
func Digit(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return -1
}

// Unhex is the value of the count hexadecimal digits at an offset, or -1 if there are not so many.
func Unhex(s string, at, count int) int {
	v := 0
	for i := at; i < at+count; i++ {
		if i >= len(s) || Digit(s[i]) < 0 {
			return -1
		}
		v = v<<4 | Digit(s[i])
	}
	return v
}
