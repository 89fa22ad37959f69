// Package packed builds and reads the bytes that hold a list, struct or map. It is one of the engine's insides, and
// functions/cuda/packed.cuh is its twin on the device.
//
// A list is its elements end to end, a struct its members, and a map its entries as structs. Each element says where it
// ends, whatever its type:
//
//	01 elements 00   a list, struct or map; also an interval, as its length and then its fields
//	02 bytes 00      text or a blob, in which 00 is written 01 01, and 01 is written 01 02
//	2F..3F bytes     a negative integer, by its last 16 to 0 bytes, the highest first
//	40..50 bytes     any other integer, in 0 to 16 bytes
//	60 bytes         a float, as 8 bytes that sort as it does; there is one NaN and one zero
//	FF               NULL
//
// So a value has one form, and forms compare by their bytes as the values do, with NULLs last. An integer's form does
// not depend on its type's width. Only text is escaped, and only once, so each level of nesting costs two bytes.
//
// The readers take any bytes, and never look outside them. The package keeps nothing, so all may run concurrently.
package packed
