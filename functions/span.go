package functions

// BytesBetween is the part of a string from one offset to another. Offsets outside it are taken as its ends.
var BytesBetween = map3("bytes_between", "span.cuh", func(s string, from, to int64) string {
	to = min(max(to, 0), int64(len(s)))
	return s[min(max(from, 0), to):to]
})
