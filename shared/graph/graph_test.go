package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
)

func build(text string, previous Sidecar) (*Graph, Sidecar) {
	g, sidecar := Build(check.Check("import flowfile as ff\n"+text, check.Options{}), previous, nil)
	return g, ReadSidecar(sidecar.String())
}

func TestProjection(t *testing.T) {
	g, _ := build(`
big = (ff.col("amount") > 5) & (ff.col("status") == ff.lit("paid"))
orders = ff.read_csv("orders.csv", description="Raw")
totals = (
    orders.filter(big)
    .join(ff.read_csv("customers.csv"), on="id", how='left')
    .group_by("city")
    .agg(ff.len(), total=ff.col("amount").sum())
)
half = totals.join(..., on="city")
later = half.head(1)
wrong = orders.nonsense(1)
taxed = orders.with_columns(ff.col("a").abs().alias("b"), flowfile_formulas=["[a] * 2"], output_column_names=["tax"])
top = taxed.sort("tax", descending=True)
`, Sidecar{})
	place := func(id string) int { return slices.IndexFunc(g.Nodes, func(n Node) bool { return n.ID == id }) }
	var got []string
	for _, node := range slices.Concat(g.Bindings, g.Nodes) {
		var inputs []int
		for _, input := range node.Inputs {
			inputs = append(inputs, place(input.Node))
		}
		got = append(got, fmt.Sprintf("%s %q %v %s: %s", node.Op, node.Name, inputs, node.Status, node.Gist))
	}
	want := []string{
		`binding "big" [] ready: amount > 5 & status == "paid"`,
		`read_csv "orders" [] waiting: orders.csv`,
		`filter "" [0] waiting: big`,
		`read_csv "" [] waiting: customers.csv`,
		`join "" [1 2] waiting: on=id, how=left`,
		`group_by.agg "totals" [3] waiting: city, len(), total=amount.sum()`,
		`join "half" [4 -1] incomplete: on=city`,
		`head "later" [5] blocked: 1`,
		`nonsense "wrong" [0] error: 1`,
		`with_columns "taxed" [0] waiting: b=a.abs(), tax=[a] * 2`,
		`sort "top" [8] waiting: tax, descending`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if g.Nodes[0].Description != "Raw" || !slices.Equal(g.Nodes[1].Uses, []string{g.Bindings[0].ID}) {
		t.Errorf("got %+v and %+v", g.Nodes[0], g.Nodes[1])
	}
}

func TestMatching(t *testing.T) {
	const read = "a = ff.read_csv('a.csv')\n"
	// For each step after the edit, want has the place of the step whose id it has, or -1.
	for name, test := range map[string]struct {
		before, after string
		want          []int
	}{
		"renamed and reformatted": {read + "b = a.head(1)", `x = ff.scan_csv("a.csv").head(n=1)`, []int{0, 1}},
		"a setting edited":        {read + "b = a.head(1).tail(2)", read + "b = a.head(5).tail(6)", []int{0, 1, 2}},
		"its like put before it":  {read + "b = a.head(1)", read + "b = a.head(5).head(1)", []int{0, -1, 1}},
		"reordered":               {read + "b = a.head(1).tail(2)", read + "b = a.tail(2).head(1)", []int{0, 2, 1}},
		"a source edited":         {read + "b = a.head(1)", "b = ff.read_csv('b.csv').head(1)", []int{0, 1}},
		"a lone source edited":    {read, "a = ff.read_csv('b.csv')", []int{0}},
		"twins":                   {read + "b = a.head(1)\nc = a.head(1)", read + "c = a.head(1)\nb = a.head(1)", []int{0, 1, 2}},
		"two candidates":          {read + "b = a.head(1)\nc = a.head(2)", read + "b = a.head(3)\nc = a.head(4)", []int{0, -1, -1}},
		"another operation":       {read + "b = a.head(1)", read + "b = a.tail(1)", []int{0, -1}},
		"another pipeline":        {read + "b = a.head(1)", "b = ff.read_csv('b.csv').head(2)", []int{-1, -1}},
	} {
		before, sidecar := build(test.before, Sidecar{})
		after, _ := build(test.after, sidecar)
		var got []int
		for _, node := range after.Nodes {
			got = append(got, slices.IndexFunc(before.Nodes, func(old Node) bool { return old.ID == node.ID }))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestPositionsOutliveHalfTypedCode(t *testing.T) {
	const text = "a = ff.read_csv('a.csv')\nb = a.head(1)\nc = b.tail(2)\n"
	g, sidecar := build(text, Sidecar{})
	sidecar = sidecar.Placed(map[string]Position{g.Nodes[1].ID: {X: 3, Y: 4}})
	for _, typed := range []string{"a.head(1", "a.head(1 +)", "a.hea(1)", "a.he(1)", "a.head(12)"} {
		g, sidecar = build(strings.Replace(text, "a.head(1)", typed, 1), sidecar)
	}
	if got := g.Nodes[1].Position; got == nil || *got != (Position{X: 3, Y: 4}) || len(sidecar.entries) != 3 {
		t.Errorf("the step is at %v, and the sidecar is\n%s", got, sidecar)
	}
}

func TestDamagedSidecarsStillGiveDistinctIDs(t *testing.T) {
	const text = "a = ff.read_csv('a.csv')\nb = ff.read_csv('a.csv')\n"
	g, sidecar := build(text, Sidecar{})
	for _, damaged := range []string{"<<<<<<<", `{"nodes": [{}, null]}`, strings.Replace(sidecar.String(), g.Nodes[1].ID, g.Nodes[0].ID, 1)} {
		if g, _ := build(text, ReadSidecar(damaged)); g.Nodes[0].ID == g.Nodes[1].ID || g.Nodes[1].ID == "" {
			t.Errorf("%s gives %+v", damaged, g.Nodes)
		}
	}
}
