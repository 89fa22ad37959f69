package tpch

import (
	"fmt"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
)

// Format is the catalog.Origin's of generated tables.
const Format = "tpch"

const originOptions = "scale %g scramble %t"

func (s *source) Origin() catalog.Origin {
	o := s.generator.options
	return catalog.Origin{Format: Format, Name: s.name, Options: fmt.Sprintf(originOptions, o.Scale, o.Scramble)}
}

// OptionsOf gives the options of the Generator that a table came from.
func OptionsOf(origin catalog.Origin) (o Options, err error) {
	if _, err := fmt.Sscanf(origin.Options, originOptions, &o.Scale, &o.Scramble); err != nil {
		return o, fault.New(fault.Corrupt, "%q are not the options of TPC-H tables: %w", origin.Options, err)
	}
	return o, nil
}
