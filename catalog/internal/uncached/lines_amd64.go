package uncached

// copyLines fills one or more whole lines.
//
//go:noescape
func copyLines(dst, src []byte)
