package connect

import (
	"slices"
	"strings"

	"headrace/shared/types"
)

// dateChoices returns the formats that a column's dates all fit.
func (in *inference) dateChoices(p *profile) []string {
	var choices []string
	for i, format := range in.dates {
		if p.valid.has(firstDate + i) {
			choices = append(choices, format.format)
		}
	}
	return choices
}

// dateSpelling returns a column's date format. Where several fit, another column of the file may tell which is meant.
func (in *inference) dateSpelling(p *profile) string {
	choices := in.dateChoices(p)
	if len(choices) == 1 || choices[0] == isoDate || in.source.DateFormats != nil || !strings.Contains(choices[0], "%m") {
		return choices[0]
	}
	var known []string
	for i := range in.profiles {
		if other := &in.profiles[i]; other.isUniform() {
			if only := in.dateChoices(other); len(only) == 1 && slices.Contains(choices, only[0]) && !slices.Contains(known, only[0]) {
				known = append(known, only[0])
			}
		}
	}
	if len(known) == 1 {
		return known[0]
	}
	return ambiguous
}

// spelledDates returns the formats other than ISO that the picked columns are read with.
func (in *inference) spelledDates() []string {
	var formats []string
	for _, pick := range in.layout.Picks {
		field := in.layout.Fields[pick]
		if field.Type.Is(types.Date, types.Datetime) && !slices.Contains(append(formats, "", isoDate), field.Spelling) {
			formats = append(formats, field.Spelling)
		}
	}
	return formats
}

func (in *inference) pinDateFormats() {
	switch formats := in.spelledDates(); {
	case in.source.DateFormats != nil || len(formats) == 0:
	case len(formats) == 1:
		in.found("date_format", literal(formats[0], false))
	default:
		in.found("date_format", literals(formats, false))
	}
}
