package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/packed"
)

// This file has the kernels that a lambda's expansion needs beside those that forEach makes, and moves elements to and
// from vectors.

var (
	// chooseElements takes each element from the second list where the first has true, and otherwise from the third.
	// A list that runs out repeats its last element.
	chooseElements = try3("choose_elements", "lambda.cuh", "", func(c *Call, conditions, thens, otherwises string) (string, error) {
		return c.write(func(b []byte) []byte {
			then, otherwise := packed.Null, packed.Null
			for condition := range packed.Elements(conditions) {
				if thens != "" {
					then, thens = packed.Next(thens)
				}
				if otherwises != "" {
					otherwise, otherwises = packed.Next(otherwises)
				}
				switch condition {
				case packed.True:
					b = append(b, then...)
				case packed.Failed:
					b = append(b, condition...)
				default:
					b = append(b, otherwise...)
				}
			}
			return b
		})
	})
	markNulls = rewriter("mark_nulls", "lambda.cuh", func(element string) string {
		switch element {
		case packed.Failed:
			return element
		case packed.Null:
			return packed.True
		}
		return packed.False
	})
	forgetFailures = rewriter("forget_failures", "lambda.cuh", func(element string) string {
		if element == packed.Failed {
			return packed.Null
		}
		return element
	})
)

// rewriter declares a kernel that puts other bytes in place of each element of a list.
func rewriter(name, header string, rewrite func(element string) string) *Kernel {
	return try1(name, header, "", func(c *Call, list string) (string, error) {
		return c.write(func(b []byte) []byte {
			for element := range packed.Elements(list) {
				b = append(b, rewrite(element)...)
			}
			return b
		})
	})
}

func zeroes[T any](room []T, n int) []T {
	room = slices.Grow(room[:0], n)[:n]
	clear(room)
	return room
}

func (v *Vector) truncate() {
	*v = Vector{Bools: v.Bools[:0], Ints: v.Ints[:0], Wides: v.Wides[:0], Floats: v.Floats[:0], Strs: v.Strs[:0]}
}

// only is v without the slices of other classes.
func (v *Vector) only(class Class) Vector {
	return [...]Vector{Bool: {Bools: v.Bools}, Int: {Ints: v.Ints}, Wide: {Wides: v.Wides}, Float: {Floats: v.Floats}, Str: {Strs: v.Strs}}[class]
}

// sized gives v so many rows of a class, and returns only those.
func (v *Vector) sized(class Class, n int) Vector {
	v.truncate()
	for range n {
		v.appendElement(class, "")
	}
	return v.only(class)
}

func (v *Vector) appendElement(class Class, element string) {
	switch class {
	case Bool:
		v.Bools = append(v.Bools, element == packed.True)
	case Int:
		v.Ints = append(v.Ints, packed.Int(element))
	case Wide:
		v.Wides = append(v.Wides, packed.Held(element))
	case Float:
		v.Floats = append(v.Floats, packed.Float(element))
	case Str:
		v.Strs = append(v.Strs, packed.Bytes(element))
	}
}

func (v *Vector) appendRow(class Class, from *Vector, row int) {
	switch class {
	case Bool:
		v.Bools = append(v.Bools, from.Bools[row])
	case Int:
		v.Ints = append(v.Ints, from.Ints[row])
	case Wide:
		v.Wides = append(v.Wides, from.Wides[row])
	case Float:
		v.Floats = append(v.Floats, from.Floats[row])
	case Str:
		v.Strs = append(v.Strs, from.Strs[row])
	}
}

func (v *Vector) packRow(b []byte, class Class, row int) []byte {
	switch class {
	case Bool:
		if v.Bools[row] {
			return append(b, packed.True...)
		}
		return append(b, packed.False...)
	case Int:
		return packed.AppendInt(b, v.Ints[row])
	case Wide:
		return packed.AppendWide(b, v.Wides[row])
	case Float:
		return packed.AppendFloat(b, v.Floats[row])
	default:
		return packed.AppendText(b, v.Strs[row])
	}
}
