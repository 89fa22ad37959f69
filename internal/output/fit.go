package output

import (
	"slices"

	"github.com/gqe/gqe/internal/screen"
)

const (
	gap           = -1 // in place of the columns that are left out
	narrowestText = 16 // columns are left out rather than cut to less
	longestNumber = 41
)

func (t *table) widthOf(column int) int {
	if column == gap {
		return len(screen.Ellipsis)
	}
	return t.widths[column]
}

// spare is how much of the Width the shown columns leave.
func (t *table) spare() int {
	spare := t.o.Width + len(separator)
	for _, i := range t.shown {
		spare -= t.widthOf(i) + len(separator)
	}
	return spare
}

// fit narrows the table to its Width: it cuts the widest text, and then leaves out middle columns. values has the widths
// without the header.
func (t *table) fit(values []int) {
	if t.spare() >= 0 {
		return
	}
	wanted := slices.Clone(t.widths)
	for i := range t.widths {
		if t.widths[i] = min(wanted[i], narrowestText); t.right[i] {
			t.widths[i] = max(t.widths[i], values[i])
		}
	}
	if t.spare() < 0 && len(t.shown) > 1 {
		t.leaveOut()
	}
	// What is left goes round a cell at a time, so that short columns become whole first.
	for spare, grew := t.spare(), true; grew; {
		grew = false
		for _, i := range t.shown {
			if spare > 0 && i != gap && t.widths[i] < wanted[i] {
				t.widths[i], spare, grew = t.widths[i]+1, spare-1, true
			}
		}
	}
}

// leaveOut shows columns from each end in turn while they fit, and the first whatever it takes.
func (t *table) leaveOut() {
	t.shown = []int{0, gap}
	for left, right := 1, len(t.widths); left < right; {
		column, at := left, left
		if len(t.shown)%2 == 0 {
			column, at = right-1, left+1
		}
		if t.widths[column]+len(separator) > t.spare() {
			return
		}
		if t.shown = slices.Insert(t.shown, at, column); at == left {
			left++
		} else {
			right--
		}
	}
}
