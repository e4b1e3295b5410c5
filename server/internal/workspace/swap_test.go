package workspace

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/store"
)

func (f *fixture) startSwap(content string) Swap {
	f.t.Helper()
	swap, err := f.StartSwap(f.t.Context(), Owner, "orders.csv", Upload{Name: "Orders (March).CSV", Content: strings.NewReader(content)})
	f.must(err)
	return swap
}

func (f *fixture) wantOrders(want string) {
	f.t.Helper()
	got, err := os.ReadFile(filepath.Join(f.Folder(Owner).Dir, "orders.csv"))
	if f.must(err); string(got) != want {
		f.t.Errorf("the file holds %q, want %q", got, want)
	}
}

func brokenSteps(breaks []Break) (steps []string) {
	for _, found := range breaks {
		steps = append(steps, found.Pipeline.Path+"/"+found.Step)
	}
	return steps
}

func TestASwapSaysWhatItBreaksBeforeOverwriting(t *testing.T) {
	f := newFixture(t)
	f.item(f.Create(Owner, PipelineKind, "by id", code(readOrders, `sorted = orders.sort("id")`)))
	f.item(f.Create(Owner, PipelineKind, "glob", code(`big = ff.read_csv("ord*.csv").filter(ff.col("amount") > 5)`)))
	f.item(f.Create(Owner, PipelineKind, "spared", code(readOrders, `top = orders.head(1)`, `old = orders.select("typo")`)))
	const old, next = "id,amount\n1,10\n2,20\n", "number,amount\n1,ten\n2,20\n3,30\n"

	swap := f.startSwap(next)
	table := swap.Tables[0]
	if got := fmt.Sprintln(table.RowsBefore, table.RowsAfter, table.Added[0].Name, table.Lost[0].Name, table.Retyped); got != "2 3 number id [{amount Int64 String}]\n" {
		t.Errorf("got %s", got)
	}
	if got, want := brokenSteps(swap.Breaks), []string{"by id/sorted", "glob/big"}; !slices.Equal(got, want) || len(swap.Readers) != 3 {
		t.Errorf("it breaks %q of %d readers, want %q", got, len(swap.Readers), want)
	}
	f.wantOrders(old)
	f.CancelSwap(Owner, swap.ID)
	_, err := f.ConfirmSwap(Owner, swap.ID)
	f.refused(err, NotFound)
	f.wantOrders(old)

	// Of two swaps, the later was compared with a file that is gone.
	first, second := f.startSwap(next), f.startSwap("id\n1\n")
	_, err = f.ConfirmSwap(Owner, first.ID)
	f.must(err)
	_, err = f.ConfirmSwap(Owner, second.ID)
	f.refused(err, Conflict)
	f.wantOrders(next)
	if left, _ := filepath.Glob(filepath.Join(f.Folder(Owner).Dir, ".*")); left != nil {
		t.Errorf("%q is left over", left)
	}

	_, err = f.StartSwap(t.Context(), Owner, "orders.csv", Upload{Name: "orders.xlsx", Content: strings.NewReader("")})
	f.refused(err, Invalid)
	_, err = f.StartSwap(t.Context(), Owner, "missing.csv", Upload{Content: strings.NewReader("")})
	f.refused(err, NotFound)
}

func TestASwapFindsTheColumnsThatAPivotLoses(t *testing.T) {
	f := newFixture(t)
	f.item(f.Create(Owner, PipelineKind, "p", code(readOrders, `wide = orders.with_columns(k=1).pivot("id", index="k", values="amount")`, `two = wide.select("2")`)))
	if got := brokenSteps(f.startSwap("id,amount\n1,10\n3,20\n").Breaks); !slices.Equal(got, []string{"p/two"}) {
		t.Errorf("it breaks %q", got)
	}
}

func TestUsesAndWhatDeletingBreaks(t *testing.T) {
	f := newFixture(t)
	_, err := f.Upload(Owner, Upload{Name: "orders2.csv", Content: strings.NewReader("id,amount\n3,30\n")})
	f.must(err)
	f.item(f.Create(Owner, PipelineKind, "all", code(`orders = ff.read_csv("orders*.csv")`)))
	f.item(f.Create(Owner, PipelineKind, "one", code(`orders = ff.read_csv("./orders.csv")`, `orders.write_csv("out/copy.csv")`)))
	uses, _, err := f.FileUses(t.Context(), Owner, store.OptionalPaging{})
	f.must(err)
	var got []string
	for _, use := range uses {
		if use.Pipeline.Path != samplePath {
			got = append(got, fmt.Sprint(use.Pipeline.Path, " ", use.File, " ", use.Writes))
		}
	}
	if want := []string{"all orders.csv false", "all orders2.csv false", "one orders.csv false", "one out/copy.csv true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	breaks, err := f.BrokenWithout(t.Context(), Owner, "orders.csv")
	if f.must(err); !slices.Equal(brokenSteps(breaks), []string{"one/orders"}) {
		t.Errorf("deleting breaks %+v", breaks)
	}
}

func TestAHiddenNameIsRefusedAsHidden(t *testing.T) {
	_, err := newFixture(t).Upload(Owner, Upload{Name: ".orders.csv", Content: strings.NewReader("a\n")})
	if err == nil || !strings.Contains(err.Error(), "hidden file") {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsPreviewedWhateverItsName(t *testing.T) {
	f := newFixture(t)
	const name = `it's [1] {x}.csv`
	_, err := f.Upload(Owner, Upload{Name: name, Content: strings.NewReader("a;b\n1;x\n2;y\n")})
	f.must(err)
	preview, err := f.PreviewFile(t.Context(), Owner, name, "", View{Window: Window{Offset: 1}})
	if f.must(err); preview.Page == nil || asJSON(preview.Page.Rows) != `[["2","y"]]` || preview.Page.Total != 2 {
		t.Errorf("got %s", asJSON(preview))
	}
}

func TestAWorkbookIsPreviewedAndComparedSheetBySheet(t *testing.T) {
	f := newFixture(t)
	book, err := os.ReadFile("../conformance/testdata/data/budget.xlsx")
	f.must(err)
	upload := func() Upload { return Upload{Name: "budget.xlsx", Content: bytes.NewReader(book)} }
	_, err = f.Upload(Owner, upload())
	f.must(err)
	swap, err := f.StartSwap(t.Context(), Owner, "budget.xlsx", upload())
	if f.must(err); len(swap.Tables) != 2 || swap.Tables[1].Sheet != "Approvals" || len(swap.Tables[1].Lost) != 0 {
		t.Fatalf("got %s", asJSON(swap))
	}
	preview, err := f.PreviewFile(t.Context(), Owner, "budget.xlsx", "Approvals", View{})
	if f.must(err); preview.Page == nil || preview.Page.Total != swap.Tables[1].RowsAfter {
		t.Errorf("got %s, want %d rows", asJSON(preview), swap.Tables[1].RowsAfter)
	}
}

func TestAFileIsReadInTheEncodingThatAPipelineGivesIt(t *testing.T) {
	f := newFixture(t)
	_, err := f.ConfirmSwap(Owner, f.startSwap("gr\xf6\xdfe,id\n1,2\n").ID)
	f.must(err)
	const next = "h\xf6he,id\n1,2\n3,4\n"
	if swap := f.startSwap(next); len(swap.Tables) != 0 || len(swap.Problems) != 1 {
		t.Errorf("files that cannot be read are compared: %+v", swap)
	}

	f.item(f.Create(Owner, PipelineKind, "sizes", code(`orders = ff.read_csv("orders.csv", encoding="windows-1252")`)))
	table := f.startSwap(next).Tables[0]
	if got := fmt.Sprintln(table.RowsAfter, table.Added[0].Name, table.Lost[0].Name); got != "2 höhe größe\n" {
		t.Errorf("got %s", got)
	}
	preview, err := f.PreviewFile(t.Context(), Owner, "orders.csv", "", View{})
	if f.must(err); preview.Page == nil || preview.Page.Columns[0].Name != "größe" {
		t.Errorf("the preview is %+v", preview)
	}
}
