package runner

import (
	"context"
	"fmt"

	"headrace/shared/chart"
	"headrace/shared/types"
)

// bars keeps the tallest. Text is put in order of height, and other values in their own order.
func (p *painter) bars(ctx context.Context) error {
	label, err := p.bucket(ctx, maxBars, maxBars)
	if err != nil {
		return err
	}
	order := "x NULLS LAST"
	if p.xType.Is(types.String, types.Categorical) {
		order = "height DESC, x"
	}
	_, err = p.session.Exec(ctx, fmt.Sprintf(`CREATE OR REPLACE TABLE bars AS
		SELECT *, row_number() OVER (ORDER BY %s) - 1 AS bar
		FROM (SELECT x, any_value(place) AS place, %s AS height, count(*) OVER () AS total FROM %s GROUP BY x ORDER BY abs(height) DESC, x LIMIT %d)`,
		order, p.height(), p.from, maxBars))
	if err != nil {
		return err
	}
	bars, err := p.cells(ctx, "SELECT x, place, total FROM bars ORDER BY bar", p.xType, floatType, countType)
	if err != nil {
		return err
	}
	p.Scale = chart.Categories
	for _, bar := range bars {
		p.Categories = append(p.Categories, label(chart.Point{Label: labelOf(bar[0]), X: floatOf(bar[1])}))
	}
	if len(bars) > 0 && wholeNumber(bars[0][2]) > maxBars {
		p.note("Showing the %d largest of the %d values of %s.", maxBars, wholeNumber(bars[0][2]), p.spec.X)
	}
	p.Points, err = p.points(ctx, fmt.Sprintf(
		"SELECT NULL, bar::DOUBLE, %s, series FROM %s d JOIN bars b ON d.x IS NOT DISTINCT FROM b.x GROUP BY bar, series ORDER BY bar, series", p.height(), p.from))
	for i, point := range p.Points {
		p.Points[i].Label = p.Categories[int(point.X)]
	}
	return err
}

func (p *painter) line(ctx context.Context) error {
	label, err := p.bucket(ctx, smoothLinePoints, maxLinePoints)
	if err != nil {
		return err
	}
	if many, err := p.hasMoreThan(ctx, maxLinePoints); err != nil {
		return err
	} else if many {
		p.note("%s has too many values to draw each, so they are grouped in equal ranges.", p.spec.X)
		return p.binned(ctx, smoothLinePoints)
	}
	p.Points, err = p.points(ctx, "SELECT min(x), place, "+p.height()+", series FROM "+p.from+" GROUP BY place, series ORDER BY place, series")
	for i, point := range p.Points {
		p.Points[i].Label = label(point)
	}
	return err
}

func (p *painter) bins(ctx context.Context) error { return p.binned(ctx, histogramBins) }

func (p *painter) binned(ctx context.Context, limit int) error {
	low, high, ok, err := p.extent(ctx, p.from)
	if !ok {
		return err
	}
	bins := chart.Bins(p.xType, low, high, limit)
	p.Points, err = p.points(ctx, fmt.Sprintf(
		"SELECT NULL, (%s)::DOUBLE AS bin, %s, series FROM %s GROUP BY bin, series ORDER BY bin, series", binIndex("place", bins), p.height(), p.from))
	for i, point := range p.Points {
		bin := bins[int(point.X)]
		p.Points[i].X, p.Points[i].End, p.Points[i].Label = bin.From, bin.To, bin.Label
	}
	return err
}

func (p *painter) dots(ctx context.Context) error {
	counts, err := decodeRows[[1]int64](ctx, p.job, "SELECT count(*) FROM "+p.from)
	if err != nil {
		return err
	}
	from := p.from
	if rows := counts[0][0]; rows > maxDots {
		p.note("A random sample of %d of the %d rows.", maxDots, rows)
		from = fmt.Sprintf("(FROM %s USING SAMPLE reservoir(%d ROWS) REPEATABLE (1))", from, maxDots)
	}
	p.Points, err = p.points(ctx, "SELECT x, place, y::DOUBLE, series FROM "+from+" ORDER BY place, y, series")
	return err
}
