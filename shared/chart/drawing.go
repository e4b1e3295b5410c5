package chart

import "headrace/shared/types"

// Scale is what the positions along an axis stand for.
type Scale string

// The scales.
const (
	Categories Scale = "category" // an index into Drawing.Categories
	Numbers    Scale = "number"   // the value; a duration in seconds
	Moments    Scale = "moment"   // milliseconds since 1970 on the column's own clock
	Clock      Scale = "clock"    // milliseconds since midnight
)

// ScaleOf returns the scale of a continuous type.
func ScaleOf(t types.Type) Scale {
	switch {
	case isMoment(t):
		return Moments
	case t.Is(types.Time):
		return Clock
	default:
		return Numbers
	}
}

// Drawing is all that it takes to draw a chart.
type Drawing struct {
	Kind       Kind     `json:"kind" enum:"bar,line,scatter,histogram"`
	Scale      Scale    `json:"scale" enum:"category,number,moment,clock" doc:"What x is: an index into categories, a number, or milliseconds since 1970 or since midnight."`
	XTitle     string   `json:"x_title"`
	YTitle     string   `json:"y_title"`
	ColorTitle string   `json:"color_title,omitempty"`
	Categories []string `json:"categories,omitempty"`
	Series     []string `json:"series,omitempty"`
	Stacked    bool     `json:"stacked,omitempty" doc:"The series add up to a total."`
	Points     []Point  `json:"points"`
	Notes      []string `json:"notes,omitempty" doc:"What was sampled, merged or left out."`
}

// Point is a bar, a dot, or a corner of a line.
type Point struct {
	X      float64 `json:"x"`
	End    float64 `json:"end,omitempty" doc:"Where a histogram's bin ends."`
	Label  string  `json:"label" doc:"x as text."`
	Y      float64 `json:"y"`
	Series int     `json:"series,omitempty" doc:"An index into series."`
}
