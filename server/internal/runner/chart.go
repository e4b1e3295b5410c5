package runner

import (
	"context"
	"io"

	"headrace/server/internal/fingerprint"
	"headrace/shared/chart"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const cachedDrawings = 32

// Charted is a chart of a frame.
type Charted struct {
	Chart   *chart.Chart       `json:"chart,omitempty" doc:"What was asked for, or else a suggestion. Missing if no chart suits the columns."`
	Choices chart.ChartChoices `json:"choices"`
	Drawing *chart.Drawing     `json:"drawing,omitempty"`
	Misfit  string             `json:"misfit,omitempty" doc:"Why the chart cannot be drawn from the columns as they are now."`
}

// Chart computes a chart from all the rows of a frame. Given none, it picks one that suits the columns.
func (r *Runner) Chart(ctx context.Context, request Request, frame Pick, wanted *chart.Chart) (*Charted, *Outcome) {
	var charted *Charted
	outcome := r.ask(ctx, request, frame, func(j *job, node *plan.Node) (err error) {
		charted, err = j.chart(ctx, node, wanted)
		return err
	})
	return charted, outcome
}

func (j *job) chart(ctx context.Context, node *plan.Node, wanted *chart.Chart) (*Charted, error) {
	if wanted == nil {
		suggested, ok := chart.Suggest(node.Columns)
		if !ok {
			return &Charted{Choices: suggested.Choices(node.Columns), Misfit: "no column holds numbers, dates or text"}, nil
		}
		wanted = &suggested
	}
	charted := &Charted{Chart: wanted, Choices: wanted.Choices(node.Columns)}
	if misfit := wanted.Validate(node.Columns); misfit != nil {
		charted.Misfit = misfit.Error()
		return charted, nil //nolint:nilerr // the choices are what mends it
	}
	// A cached sample is also the one that an export gets.
	key := fingerprint.OfValues(j.planKey(node), wanted)
	drawing, known := j.runner.drawings.Get(key)
	if !known {
		var err error
		if drawing, err = j.draw(ctx, node, *wanted); err != nil {
			return nil, err
		}
		j.runner.drawings.Add(key, drawing)
	}
	charted.Drawing = drawing
	return charted, nil
}

// ExportDrawing writes a chart's points to w as CSV, by the same rules as any other table.
func (r *Runner) ExportDrawing(ctx context.Context, drawing *chart.Drawing, w io.Writer) error {
	node := &plan.Node{}
	values := &plan.Values{}
	add := func(title string, kind types.Kind, of func(chart.Point) any) {
		for chart.Position(node.Columns, title) >= 0 {
			title += "_"
		}
		cells := make([]*plan.Expr, len(drawing.Points))
		for i, point := range drawing.Points {
			cells[i] = &plan.Expr{Form: plan.Literal, Type: types.Of(kind), Value: of(point)}
		}
		node.Columns, values.Columns = append(node.Columns, types.Column{Name: title, Type: types.Of(kind)}), append(values.Columns, cells)
	}
	add(drawing.XTitle, types.String, func(point chart.Point) any { return point.Label })
	if drawing.Series != nil {
		add(drawing.ColorTitle, types.String, func(point chart.Point) any { return drawing.Series[point.Series] })
	}
	add(drawing.YTitle, types.Float64, func(point chart.Point) any { return point.Y })
	node.Op = values

	j := r.newJob(Request{})
	defer j.close()
	return j.export(ctx, nil, node.Columns, j.compile(node), "csv", w)
}
