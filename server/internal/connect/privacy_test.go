package connect_test

import (
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// shownToModel is all of a fact that is not marked as data.
func shownToModel(fact plan.Fact) string {
	hide := func(string) string { return "" }
	var shown []string
	var add func(columns []types.Column)
	add = func(columns []types.Column) {
		for _, column := range columns {
			shown = append(shown, column.Label().Masked(hide))
			add(column.Type.Fields)
		}
	}
	add(fact.Columns)
	remedies := slices.Clone(fact.Layout.Arguments())
	for _, problem := range fact.Problems {
		shown = append(shown, problem.Message.Masked(hide), problem.Hint.Masked(hide))
		remedies = append(remedies, problem.Remedies...)
	}
	for _, remedy := range remedies {
		shown = append(shown, remedy.Code.Masked(hide))
	}
	return strings.Join(shown, " ")
}

func TestCellsAreMarkedAsData(t *testing.T) {
	const people = "name,city,age\nZelda,Oslo,none\nBob,Lyon,31\nCy,Rome,32\nDi,Bern,33\nEd,Riga,34\n"
	for _, c := range []struct {
		content string
		source  plan.Source
	}{
		{content: "Zelda,31\nBob,32\n"},
		{content: "Zelda,31\n"},
		{content: "Zelda,Oslo\nBob,Lyon\n"},
		{content: "Zelda,Kansas City\nBob,Lyon\n"},
		{content: "Zelda,pending,Oslo\nBob,2024-01-02,Rome\nCy,2024-01-03,Bern\n"},
		{content: "Zelda Street\nElm Road\n"},
		{content: "Zelda,NA\nBob,32\n"},
		{content: "Zelda,,\nBob,32,x\n"},
		{content: "zelda,oslo\nbob,lyon\n"},
		{content: "Zelda@example.org,unknown\nbob@example.org,3\n"},
		{content: "order Zelda1,user Zelda2\norder B1,user B2\n"},
		{content: "Report for Zelda\n\nname,n\nBob,1\n"},
		{content: "name,n\nBob,1\nBob,1\nBob,1\nBob,1\nBob,1\nBob,Zelda\nCy,1\n"},
		{content: "name,n,m\nBob,1,2\nTotal for Zelda,1,2\n"},
		{content: "name,n\nBob,1\nZelda,1,Zelda\n"},
		{content: people, source: plan.Source{SkipRows: new(1), HasHeader: new(true)}},
		{content: strings.Replace(people, "none", "young", 1), source: plan.Source{SkipRows: new(1)}},
		{content: strings.Replace(people, "none", "young", 1), source: plan.Source{CommentPrefix: "name"}},
		{content: strings.Replace(people, "none", "young", 1), source: plan.Source{HeaderRows: 2}},
		{content: people, source: plan.Source{SkipLines: 1, Separator: "|"}},
		{content: people, source: plan.Source{Overrides: []types.Column{{Name: "name", Type: types.Of(types.Int64)}}}},
		{content: `{"Zelda":{"age":1},"Bob":{"age":2}}`, source: plan.Source{Format: plan.JSON}},
		{content: `{"id":1,"by":{"Zelda":1}} {"id":2,"by":{"Bob":1}}`, source: plan.Source{Format: plan.NDJSON}},
		{content: `{"a":Zelda}`, source: plan.Source{Format: plan.NDJSON}},
	} {
		f := newFolder(t, files{"a": c.content})
		if c.source.Path = "a"; c.source.Format == "" {
			c.source.Format = plan.CSV
		}
		if shown := shownToModel(f.describe(c.source, connect.Glance)); strings.Contains(shown, "Zelda") || strings.Contains(shown, "zelda") {
			t.Errorf("%q shows %s", c.content, shown)
		}
	}
}

func TestOrdinaryHeadersStayVisible(t *testing.T) {
	for _, content := range []string{
		"Kunde,Betrag\nZelda,3.5\n",
		"Name,City\nZelda,Oslo\n",
		"ort,land\nOslo,Norge\n",
		"Region,2023,2024\nNorth,1,2\nSouth,3,4\n",
		"sku,address1,Q1\nA1,5 Main St,7\nB2,6 High St,8\n",
		"order_id,customer_name\n",
	} {
		f := newFolder(t, files{"a.csv": content})
		fact := f.describe(plan.Source{Format: plan.CSV, Path: "a.csv"}, connect.Glance)
		if len(fact.Columns) == 0 || slices.ContainsFunc(fact.Columns, func(c types.Column) bool { return c.FromData }) {
			t.Errorf("%q has the columns %v", content, fact.Columns)
		}
	}
}

func TestPivotedNamesStayDataOnceWritten(t *testing.T) {
	f := newFolder(t, files{"a.csv": "id,name,amount\n1,Zelda,5\n2,Bob,6\n"})
	for _, format := range []string{plan.CSV, plan.Parquet, plan.NDJSON} {
		f.run(`ff.read_csv("a.csv").pivot("name", index="id", values="amount").write_` + format + `("out/wide")`)
		fact := f.describe(plan.Source{Format: format, Path: "out/wide"}, connect.Glance)
		if shown := shownToModel(fact); len(fact.Columns) != 3 || strings.TrimSpace(shown) != "id" {
			t.Errorf("%s: %d columns, of which a model sees %q", format, len(fact.Columns), shown)
		}
	}
}
