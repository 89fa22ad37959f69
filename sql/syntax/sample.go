package syntax

import (
	"math"
	"strconv"
	"strings"
)

// Sampled is a random part of a source: TABLESAMPLE, or the USING SAMPLE of a whole FROM clause.
type Sampled struct {
	at
	Source  Source
	Size    float64 // rows, or a percentage
	Percent bool
	Method  string // "reservoir", "bernoulli" or "system"
	Seed    int64  // negative if there is none
}

func (*Sampled) source() {}

// sample reads: size [(method [, seed])], or else [method] (size) [REPEATABLE (seed)].
func (p *parser) sample(source Source) *Sampled {
	p.grow(1)
	s := &Sampled{at: p.tok.at, Source: source, Seed: -1}
	if p.tok.kind == numberToken {
		if p.sampleSize(s); p.accept("(") {
			if p.sampleMethod(s); p.accept(",") {
				s.Seed = p.seed()
			}
			p.expect(")")
		}
	} else {
		if p.tok.isName() {
			p.sampleMethod(s)
		} else if !p.is("(") {
			p.expected("a number of rows or a percentage")
		}
		p.expect("(")
		p.sampleSize(s)
		if p.expect(")"); p.accept("repeatable", "(") {
			s.Seed = p.seed()
			p.expect(")")
		}
	}
	switch {
	case s.Percent && s.Size > 100:
		fail(s, "a sample cannot be more than 100%%")
	case !s.Percent && s.Method == "bernoulli":
		fail(s, "a bernoulli sample takes a percentage; for a number of rows, use reservoir")
	case !s.Percent:
		s.Size, s.Method = math.Round(s.Size), "reservoir"
	case s.Method == "":
		s.Method = "system"
	}
	return s
}

func (p *parser) sampleSize(s *Sampled) {
	if p.tok.kind != numberToken {
		p.expected("a number of rows or a percentage")
	}
	s.Size, _ = strconv.ParseFloat(strings.ReplaceAll(p.advance().text, "_", ""), 64) // out of range is an infinity
	if s.Percent = p.acceptAny("%", "percent") != ""; !s.Percent {
		p.accept("rows")
	}
}

func (p *parser) sampleMethod(s *Sampled) {
	if s.Method = Fold(p.acceptAny("reservoir", "bernoulli", "system")); s.Method == "" {
		p.expected("reservoir, bernoulli or system")
	}
}

func (p *parser) seed() int64 {
	seed, err := strconv.ParseInt(p.tok.text, 10, 64)
	if p.tok.kind != numberToken || err != nil {
		p.expected("a whole number as the seed")
	}
	p.advance()
	return seed
}

func (s *Sampled) format(w *writer) {
	w.put(s.Source, " TABLESAMPLE ", s.Method, "(", strconv.FormatFloat(s.Size, 'f', -1, 64))
	w.putIf(s.Percent, " PERCENT")
	w.put(")")
	w.putIf(s.Seed >= 0, " REPEATABLE (", strconv.FormatInt(s.Seed, 10), ")")
}
