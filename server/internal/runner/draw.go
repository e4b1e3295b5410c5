package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"headrace/shared/chart"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// What a chart holds at most. Each limit that is reached is told in its notes.
const (
	maxBars       = 40
	maxSeries     = 8
	maxLinePoints = 2000
	maxDots       = 5000
	// Unless a bucket is chosen, a line has about this many points at most.
	smoothLinePoints = 200
	histogramBins    = 40
)

var floatType = types.Of(types.Float64)

// painter computes a drawing. Each stage narrows from, a query with the columns x, y, color,
// place (the position of x) and series.
type painter struct {
	*job
	chart.Drawing
	spec  chart.Chart
	xType types.Type
	from  string
}

func (j *job) draw(ctx context.Context, node *plan.Node, spec chart.Chart) (*chart.Drawing, error) {
	if spec.Kind == chart.Histogram {
		spec.Y = nil
	}
	p := &painter{job: j, spec: spec, xType: node.Columns[chart.Position(node.Columns, spec.X)].Type}
	p.Drawing = chart.Drawing{Kind: spec.Kind, Scale: chart.ScaleOf(p.xType), XTitle: spec.X, YTitle: "rows", Stacked: true, Points: []chart.Point{}}
	if spec.Y != nil {
		p.YTitle, p.Stacked = *spec.Y, spec.Aggregated() && p.aggregate() == "sum"
		if spec.Aggregated() {
			p.YTitle = p.aggregate() + " of " + *spec.Y
		}
	}
	if err := p.gather(ctx, node); err != nil {
		return nil, err
	}
	if err := p.splitSeries(ctx, node); err != nil {
		return nil, err
	}
	paint := map[chart.Kind]func(context.Context) error{chart.Bar: p.bars, chart.Line: p.line, chart.Scatter: p.dots, chart.Histogram: p.bins}
	if err := paint[spec.Kind](ctx); err != nil {
		return nil, err
	}
	drawing := p.Drawing // a copy, so that the cache does not hold the job
	return &drawing, nil
}

func (p *painter) note(format string, args ...any) {
	p.Notes = append(p.Notes, message.NewPrinter(language.English).Sprintf(format, args...))
}

func (p *painter) aggregate() string { return cmp.Or(p.spec.Aggregate, "sum") }

// height is SQL for the y of a group of rows. A sum of decimals or integers is exact before it is rounded.
func (p *painter) height() string {
	switch {
	case p.spec.Y == nil:
		return "count(*)::DOUBLE"
	case p.aggregate() == "median": // of decimals, it would be cut to their scale
		return "median(y::DOUBLE)"
	default:
		return p.aggregate() + "(y)::DOUBLE"
	}
}

// gather computes the chart's columns, and leaves out the rows that have no place in it.
func (p *painter) gather(ctx context.Context, node *plan.Node) error {
	var columns []int
	use := func(name string) (string, types.Type) {
		columns = append(columns, chart.Position(node.Columns, name))
		return sqlgen.ResultColumn(len(columns) - 1), node.Columns[columns[len(columns)-1]].Type
	}
	x, _ := use(p.spec.X)
	place, y, color := "NULL::DOUBLE", "0", "NULL"
	if chart.Continuous(p.xType) {
		place = position(x, p.xType)
	}
	if p.spec.Y != nil {
		var t types.Type
		if y, t = use(*p.spec.Y); t.IsFloat() || t.Is(types.Duration) {
			y = position(y, t)
		}
	}
	if p.spec.Color != nil {
		color, _ = use(*p.spec.Color)
	}
	held, err := p.hold(ctx, node, columns)
	if err != nil {
		return err
	}
	all := fmt.Sprintf("(SELECT %s AS x, %s AS place, %s AS y, %s AS color FROM %s)", x, place, y, color, held)
	drawable := "y IS NOT NULL"
	if p.spec.Kind != chart.Bar {
		drawable += " AND place IS NOT NULL"
	}
	p.from = "(FROM " + all + " WHERE " + drawable + ")"
	counts, err := decodeRows[[2]int64](ctx, p.job, "SELECT count(*), count(*) FILTER (NOT ("+drawable+")) FROM "+all)
	if err == nil && counts[0][1] > 0 {
		p.note("Left out: %d of %d rows, whose value is null, NaN or infinite.", counts[0][1], counts[0][0])
	}
	return err
}

// splitSeries gives the commonest colours a series each, and the others one together.
func (p *painter) splitSeries(ctx context.Context, node *plan.Node) error {
	if p.spec.Color == nil {
		p.from = "(SELECT *, 0 AS series FROM " + p.from + ")"
		return nil
	}
	p.ColorTitle = *p.spec.Color
	_, err := p.session.Exec(ctx, fmt.Sprintf(`CREATE OR REPLACE TABLE colors AS
		SELECT color, total, row_number() OVER (ORDER BY color NULLS LAST) - 1 AS series
		FROM (SELECT color, count(*) OVER () AS total, row_number() OVER (ORDER BY count(*) DESC, color) AS rank FROM %s GROUP BY color)
		WHERE total <= %d OR rank < %[2]d`, p.from, maxSeries))
	if err != nil {
		return err
	}
	colors, err := p.cells(ctx, "SELECT color, total FROM colors ORDER BY series", node.Columns[chart.Position(node.Columns, p.ColorTitle)].Type, countType)
	if err != nil {
		return err
	}
	for _, color := range colors {
		p.Series = append(p.Series, labelOf(color[0]))
	}
	if len(colors) > 0 && wholeNumber(colors[0][1]) > maxSeries {
		p.Series = append(p.Series, "(others)")
		p.note("The %d commonest of the %d values of %s have a colour of their own.", len(colors), wholeNumber(colors[0][1]), p.ColorTitle)
	}
	p.from = fmt.Sprintf("(SELECT d.*, coalesce(c.series, %d) AS series FROM %s d LEFT JOIN colors c ON d.color IS NOT DISTINCT FROM c.color)", len(colors), p.from)
	return nil
}

func labelOf(cell *string) string {
	if cell == nil {
		return "(null)"
	}
	return cmp.Or(*cell, "(empty)")
}

// bucket replaces dates with the start of their bucket, and returns how to label a point. A bucket that
// was chosen may give up to limit points, and one that is picked here up to ideal.
func (p *painter) bucket(ctx context.Context, ideal, limit int) (func(chart.Point) string, error) {
	asItIs := func(point chart.Point) string { return point.Label }
	suited := chart.BucketsFor(p.xType)
	if len(suited) == 0 {
		return asItIs, nil
	}
	low, high, ok, err := p.extent(ctx, p.from)
	if !ok {
		return asItIs, err
	}
	chosen := slices.Contains(suited, p.spec.Bucket)
	if !chosen {
		// Dates that are few already, such as the firsts of months, stay as they are.
		if many, err := p.hasMoreThan(ctx, ideal); !many {
			return asItIs, err
		}
		limit = ideal
	}
	bucket := chart.FitBucket(p.xType, p.spec.Bucket, high-low, limit)
	if chosen && bucket != p.spec.Bucket {
		p.note("Grouped by %s, since there would be too many points by %s.", bucket, p.spec.Bucket)
	}
	p.XTitle = string(bucket) + " of " + p.XTitle
	start := "date_trunc(" + sqlgen.Quote(string(bucket)) + ", " + wallClock(finite("x"), p.xType) + ")::TIMESTAMP"
	p.xType = types.Of(types.Datetime)
	p.from = fmt.Sprintf("(SELECT %s AS x, %s AS place, y, series FROM %s)", start, position(start, p.xType), p.from)
	return func(point chart.Point) string {
		if math.IsNaN(point.X) {
			return point.Label
		}
		return bucket.Label(point.X)
	}, nil
}

func (p *painter) hasMoreThan(ctx context.Context, places int) (bool, error) {
	counts, err := decodeRows[[1]int](ctx, p.job, "SELECT count(DISTINCT place) FROM "+p.from)
	return err == nil && counts[0][0] > places, err
}

// points runs a query of x, place, y and series. X is NaN where there is no place.
func (p *painter) points(ctx context.Context, sql string) ([]chart.Point, error) {
	rows, err := p.cells(ctx, sql, p.xType, floatType, floatType, countType)
	points := make([]chart.Point, 0, len(rows))
	for _, row := range rows {
		point := chart.Point{Label: labelOf(row[0]), X: floatOf(row[1]), Y: floatOf(row[2]), Series: int(wholeNumber(row[3]))}
		if !math.IsInf(point.Y, 0) && !math.IsNaN(point.Y) {
			points = append(points, point)
		}
	}
	if lost := len(rows) - len(points); lost > 0 {
		p.note("Left out: %d of the points, too large for a number.", lost)
	}
	return points, err
}

func floatOf(cell *string) float64 {
	if cell == nil {
		return math.NaN()
	}
	number, _ := strconv.ParseFloat(*cell, 64)
	return number
}
