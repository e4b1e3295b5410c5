// Package chart says what a chart shows, which charts suit a table, and how values are put in bins.
// The engine computes the points, and the browser draws them.
package chart

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/types"
)

// Kind is the form of a chart.
type Kind string

// The kinds.
const (
	Bar       Kind = "bar"
	Line      Kind = "line"
	Scatter   Kind = "scatter"
	Histogram Kind = "histogram"
)

// Chart says what to draw. Columns go by name, which may be empty.
type Chart struct {
	Kind      Kind    `json:"kind" enum:"bar,line,scatter,histogram"`
	X         string  `json:"x"`
	Y         *string `json:"y,omitempty" doc:"Without it, bars and lines count rows."`
	Aggregate string  `json:"aggregate,omitempty" enum:"sum,mean,median,min,max" doc:"Of y, for bars and lines; sum if left out."`
	Color     *string `json:"color,omitempty" doc:"The column whose values make the series."`
	Bucket    Bucket  `json:"bucket,omitempty" enum:"second,minute,hour,day,week,month,quarter,year" doc:"Groups the dates of x; one that suits their span if left out."`
}

// Aggregated reports whether the chart has one point for each value of X.
func (c Chart) Aggregated() bool { return c.Kind == Bar || c.Kind == Line }

// Continuous reports whether a type's values lie along an axis.
func Continuous(t types.Type) bool { return t.IsNumeric() || t.IsTemporal() }

func measurable(t types.Type) bool { return t.IsNumeric() || t.Is(types.Duration) }

func groupable(t types.Type) bool { return !t.IsNested() && !t.Is(types.Binary) }

func (k Kind) takesAsX(t types.Type) bool { return Continuous(t) || k == Bar && groupable(t) }

// Validate says why a chart cannot be drawn from these columns, if it cannot.
func (c Chart) Validate(columns []types.Column) error {
	if c.Kind == Scatter && c.Y == nil {
		return errors.New("a scatter chart needs a column for y")
	}
	if c.Aggregate != "" && !slices.Contains([]string{"sum", "mean", "median", "min", "max"}, c.Aggregate) {
		return fmt.Errorf("there is no aggregate %q", c.Aggregate)
	}
	for _, use := range []struct {
		role  string
		name  *string
		suits func(types.Type) bool
	}{{"x", &c.X, c.Kind.takesAsX}, {"y", c.Y, measurable}, {"colour", c.Color, groupable}} {
		if use.name == nil {
			continue
		}
		at := Position(columns, *use.name)
		if at < 0 {
			return fmt.Errorf("the chart's column %q is gone from this step", *use.name)
		}
		if t := columns[at].Type; !use.suits(t) {
			return fmt.Errorf("the column %q is of type %s, which cannot be the %s of this chart", *use.name, t, use.role)
		}
	}
	return nil
}

// Position returns where the column of a name is, or -1.
func Position(columns []types.Column, name string) int {
	return slices.IndexFunc(columns, func(column types.Column) bool { return column.Name == name })
}

// ChartChoices are the ways in which a chart can be changed.
type ChartChoices struct { //nolint:revive // the name is also that of a schema of the API
	Kinds   []Chart  `json:"kinds" doc:"The chart in each kind that suits the table, keeping what columns it can."`
	X       []string `json:"x"`
	Y       []string `json:"y"`
	Color   []string `json:"color"`
	Buckets []Bucket `json:"buckets"`
}

// Choices lists what else the chart could show of these columns.
func (c Chart) Choices(columns []types.Column) ChartChoices {
	choices := ChartChoices{
		Kinds: []Chart{}, Buckets: []Bucket{},
		X: names(columns, c.Kind.takesAsX), Y: names(columns, measurable), Color: names(columns, groupable),
	}
	for _, kind := range []Kind{Bar, Line, Scatter, Histogram} {
		if other, ok := c.as(kind, columns); ok {
			choices.Kinds = append(choices.Kinds, other)
		}
	}
	if at := Position(columns, c.X); at >= 0 && c.Aggregated() {
		choices.Buckets = BucketsFor(columns[at].Type)
	}
	return choices
}

// Suggest returns a first chart for a table, and false if none suits it.
func Suggest(columns []types.Column) (Chart, bool) {
	kind := Bar
	switch measures := len(names(columns, measurable)); {
	case len(names(columns, isMoment)) > 0:
		kind = Line
	case len(names(columns, isCategory)) > 0:
	case measures > 1:
		kind = Scatter
	case measures == 1:
		kind = Histogram
	}
	return Chart{}.as(kind, columns)
}

func isMoment(t types.Type) bool { return t.Is(types.Date, types.Datetime) }

func isCategory(t types.Type) bool { return t.IsText() || t.Is(types.Boolean) }

// naturalX is the type that each kind is best at.
var naturalX = map[Kind]func(types.Type) bool{Bar: isCategory, Line: isMoment, Scatter: measurable, Histogram: measurable}

// as turns a chart into another kind.
func (c Chart) as(kind Kind, columns []types.Column) (Chart, bool) {
	var oldX *string
	if c.Kind != "" {
		oldX = &c.X
	}
	other := Chart{Kind: kind}
	x := best(columns, naturalX[kind], nil, oldX)
	if kind == Histogram {
		x = best(columns, measurable, nil, c.Y, oldX)
	}
	if x == nil {
		if x = best(columns, kind.takesAsX, nil, oldX); x == nil {
			return Chart{}, false
		}
	}
	other.X = *x
	if kind != Histogram {
		other.Y = best(columns, measurable, x, c.Y, oldX)
	}
	if other.Aggregated() {
		other.Aggregate, other.Bucket = c.Aggregate, c.Bucket
		if counted := c.Aggregated() && c.Y == nil; counted || other.Y != nil && isIdentifier(*other.Y) {
			other.Y = nil
		}
	}
	if c.Color != nil && slices.Contains(names(columns, groupable), *c.Color) {
		other.Color = c.Color
	}
	return other, kind != Scatter || other.Y != nil
}

// best picks a column that suits and is not taken: one of those preferred, or else the first that is no identifier.
func best(columns []types.Column, suits func(types.Type) bool, taken *string, preferred ...*string) *string {
	free := slices.DeleteFunc(names(columns, suits), func(name string) bool { return taken != nil && name == *taken })
	for _, name := range preferred {
		if name != nil && slices.Contains(free, *name) {
			return name
		}
	}
	if len(free) == 0 {
		return nil
	}
	return &free[max(slices.IndexFunc(free, func(name string) bool { return !isIdentifier(name) }), 0)]
}

// isIdentifier guesses that a column numbers things, so that its sum would mean nothing.
func isIdentifier(name string) bool {
	lower := strings.ToLower(name)
	last := lower[strings.LastIndexAny(lower, "_ -.")+1:]
	return slices.Contains([]string{"", "id", "key", "index", "no", "nr", "year"}, last) || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID")
}

func names(columns []types.Column, suits func(types.Type) bool) []string {
	found := []string{}
	for _, column := range columns {
		if suits(column.Type) {
			found = append(found, column.Name)
		}
	}
	return found
}
