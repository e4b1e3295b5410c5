package runner

import (
	"fmt"
	"strings"
	"testing"

	"headrace/shared/chart"
)

const datedCSV = `id,day,city,amount
1,2024-01-05,Lyon,10
2,2024-01-20,Oslo,30
3,2024-02-01,Lyon,5
4,2024-04-30,=cmd(),2.5
5,,,1
6,2024-02-02,Oslo,
`

const withDates = `sales = ff.read_csv("orders.csv", try_parse_dates=True)`

func (f fixture) chart(steps string, wanted *chart.Chart) *Charted {
	f.Helper()
	charted, outcome := f.Chart(f.Context(), f.request(steps), nil, wanted)
	if outcome.Record.Failure != nil {
		f.Fatal(outcome.Record.Failure)
	}
	return charted
}

func describePoints(drawing *chart.Drawing) string {
	var parts []string
	for _, point := range drawing.Points {
		if drawing.Series != nil {
			point.Label += "/" + drawing.Series[point.Series]
		}
		parts = append(parts, fmt.Sprint(point.Label, ":", point.Y))
	}
	return strings.Join(parts, " ")
}

func TestCharts(t *testing.T) {
	f := setUp(t, Config{}, datedCSV)
	amount, city := new("amount"), new("city")
	for _, c := range []struct {
		chart      *chart.Chart
		want, note string
	}{
		{nil, "2024-01-05:10 2024-01-20:30 2024-02-01:5 2024-04-30:2.5", "2 of 6 rows"},
		{&chart.Chart{Kind: chart.Bar, X: "city"}, "Lyon:2 Oslo:2 =cmd():1 (null):1", ""},
		{&chart.Chart{Kind: chart.Bar, X: "city", Y: amount, Aggregate: "mean"}, "Oslo:30 Lyon:7.5 =cmd():2.5 (null):1", "1 of 6 rows"},
		{&chart.Chart{Kind: chart.Bar, X: "day", Bucket: "quarter"}, "2024 Q1:4 2024 Q2:1 (null):1", ""},
		{&chart.Chart{Kind: chart.Line, X: "day", Y: amount, Bucket: "month", Color: city}, "2024-01/Lyon:10 2024-01/Oslo:30 2024-02/Lyon:5 2024-04/=cmd():2.5", "2 of 6"},
		{&chart.Chart{Kind: chart.Line, X: "day", Bucket: "week"}, "2024-01-01:1 2024-01-15:1 2024-01-29:2 2024-04-29:1", "1 of 6"},
		{&chart.Chart{Kind: chart.Scatter, X: "id", Y: amount}, "1:10 2:30 3:5 4:2.5 5:1", "1 of 6"},
		{&chart.Chart{Kind: chart.Histogram, X: "amount"}, "1 to under 2:1 2 to under 3:1 5 to under 6:1 10 to under 11:1 30 to under 31:1", "1 of 6"},
	} {
		drawing := f.chart(withDates, c.chart).Drawing
		notes := strings.Join(drawing.Notes, " ")
		if got := describePoints(drawing); got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%+v:\n got %s (%s)\nwant %s (%s)", c.chart, got, notes, c.want, c.note)
		}
	}
}

func TestAChartTellsItsLimits(t *testing.T) {
	f := setUp(t, Config{}, numbered(7000))
	id, amount := new("id"), new("amount")
	for _, c := range []struct {
		chart  chart.Chart
		points int
		total  float64
		note   string
	}{
		// The 70 ids of an amount a add up to 70a + 241,500, and the 40 largest are those of 60 to 99.
		{chart.Chart{Kind: chart.Bar, X: "amount", Y: id}, 40, 70*3180 + 40*241_500, "40 largest of the 100 values"},
		{chart.Chart{Kind: chart.Bar, X: "city", Color: amount}, 7 * 8, 7000, "7 commonest of the 100 values"},
		{chart.Chart{Kind: chart.Line, X: "id"}, 140, 7000, "grouped in equal ranges"},
		{chart.Chart{Kind: chart.Scatter, X: "id", Y: new("one")}, 5000, 5000, "sample of 5,000 of the 7,000 rows"},
	} {
		drawing := f.chart("orders.with_columns(one=1)", &c.chart).Drawing
		var total float64
		for _, point := range drawing.Points {
			total += point.Y
		}
		if len(drawing.Points) != c.points || total != c.total || !strings.Contains(strings.Join(drawing.Notes, " "), c.note) {
			t.Errorf("%+v has %d points that add up to %v, and the notes %q", c.chart, len(drawing.Points), total, drawing.Notes)
		}
	}
}

func TestEveryChoiceCanBeDrawn(t *testing.T) {
	f := setUp(t, Config{}, "id\n1\n2\n")
	for _, kind := range f.chart(everyTypeSteps, nil).Choices.Kinds {
		choices := f.chart(everyTypeSteps, &kind).Choices
		for i, x := range choices.X {
			kind.X, kind.Y, kind.Color, kind.Bucket = x, &choices.Y[i%len(choices.Y)], &choices.Color[i], "day"
			kind.Aggregate = []string{"sum", "mean", "median", "min", "max"}[i%5]
			if drawing := f.chart(everyTypeSteps, &kind).Drawing; drawing == nil || len(drawing.Points) == 0 {
				t.Errorf("%+v gives %+v", kind, drawing)
			}
		}
		if drawing := f.chart(everyTypeSteps+"all.head(0)", &kind).Drawing; len(drawing.Points) != 0 {
			t.Errorf("no rows give %+v", drawing)
		}
	}
}

func TestAChartSaysThatItsColumnIsGone(t *testing.T) {
	f := setUp(t, Config{}, datedCSV)
	charted := f.chart(`orders.drop("city")`, &chart.Chart{Kind: chart.Bar, X: "city"})
	if charted.Drawing != nil || !strings.Contains(charted.Misfit, `"city" is gone`) || len(charted.Choices.X) != 3 {
		t.Errorf("got %+v", charted)
	}
}

func TestAnExportedChartHoldsNoFormula(t *testing.T) {
	f := setUp(t, Config{}, datedCSV)
	for steps, want := range map[string]string{
		`orders.head(4)`: "city,sum of amount\nOslo,30.0\nLyon,15.0\n'=cmd(),2.5\n",
		`orders.head(0)`: "city,sum of amount\n",
	} {
		var csv strings.Builder
		drawing := f.chart(steps, &chart.Chart{Kind: chart.Bar, X: "city", Y: new("amount")}).Drawing
		if err := f.ExportDrawing(t.Context(), drawing, &csv); err != nil || csv.String() != want {
			t.Errorf("got %q, %v; want %q", csv.String(), err, want)
		}
	}
}
