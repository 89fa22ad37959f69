package template

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Field is some plain text, and then how an argument is written.
type Field struct {
	Text string
	// Argument counts from 0. It is -1 after the last text.
	Argument int
	// Align is "<", ">" or "^", or empty for the type's own. Fill is what the rest of the Width has.
	Fill, Align string
	// Plus goes before a number that is not negative, and Thousands between its groups of digits.
	Plus, Thousands string
	// Prefixed asks for 0x and its kin, and Zeros for those to fill the Width.
	Prefixed, Zeros  bool
	Width, Precision int // Precision is -1 if none is given
	Verb             string
}

var (
	percent = regexp.MustCompile(`^%(?:(\d{1,6})\$)?([-+ #0,'_]*)(\d{1,6})?(\.\d{0,6})?(?:hh|ll|[hljztL])?([a-zA-Z])`)
	braces  = regexp.MustCompile(`^\{(\d{0,6})(?::(?:([^{}])?([<>^]))?([-+ ])?(#)?(0)?(\d{1,6})?(?:([,_'])|t(.))?(\.\d{1,6})?([a-zA-Z])?)?\}`)
)

// Printf reads a format such as "%5.2f".
func Printf(format string) ([]Field, error) {
	return parse(format, "%", percent, func(m []string) Field {
		flag := func(among string) string {
			if at := strings.IndexAny(m[2], among); at >= 0 {
				return m[2][at : at+1]
			}
			return ""
		}
		f := Field{
			Argument: number(m[1], 0) - 1, Fill: " ", Align: ">", Plus: cmp.Or(flag("+"), flag(" ")), Thousands: flag(",'_"),
			Prefixed: flag("#") != "", Zeros: flag("0") != "", Width: number(m[3], 0), Precision: precision(m[4]), Verb: m[5],
		}
		if flag("-") != "" {
			f.Align, f.Zeros = "<", false
		}
		return f
	})
}

// Format reads a format such as "{:5.2f}".
func Format(format string) ([]Field, error) {
	return parse(format, "{}", braces, func(m []string) Field {
		return Field{
			Argument: number(m[1], -1), Fill: cmp.Or(m[2], " "), Align: m[3], Plus: strings.Trim(m[4], "-"), Prefixed: m[5] != "",
			Zeros: m[6] != "", Width: number(m[7], 0), Thousands: m[8] + m[9], Precision: precision(m[10]), Verb: m[11],
		}
	})
}

func number(digits string, otherwise int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return otherwise
}

func precision(text string) int {
	if text == "" {
		return -1
	}
	return number(text[1:], 0)
}

// parse takes a mark that is written twice as plain text.
func parse(format, marks string, field *regexp.Regexp, read func(match []string) Field) (fields []Field, err error) {
	var text strings.Builder
	for next := 0; ; {
		at := strings.IndexAny(format, marks)
		if at < 0 {
			return append(fields, Field{Text: text.String() + format, Argument: -1}), nil
		}
		text.WriteString(format[:at])
		if format = format[at:]; len(format) > 1 && format[1] == format[0] {
			text.WriteByte(format[0])
			format = format[2:]
			continue
		}
		match := field.FindStringSubmatch(format)
		if match == nil {
			return nil, fmt.Errorf("cannot read the format from %.20q on", format)
		}
		f := read(match)
		if f.Text = text.String(); f.Argument < 0 {
			f.Argument, next = next, next+1
		}
		text.Reset()
		fields, format = append(fields, f), format[len(match[0]):]
	}
}
