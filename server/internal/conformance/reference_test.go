package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

const referencePage = "../../../docs/reference.md"

// samples come before every example.
const samples = `import flowfile as ff
import flowfile.selectors as cs
from flowfile import col
from datetime import date, datetime, time, timedelta
from decimal import Decimal

orders = ff.from_dict({
    "id": [1, 2, 3],
    "customer": ["north", "south", "north"],
    "amount": [12.5, -3.25, None],
    "day": [date(2024, 1, 31), date(2024, 2, 29), date(2024, 3, 4)],
    "at": [datetime(2024, 1, 31, 9, 30), datetime(2024, 2, 29, 23, 5, 7), datetime(2024, 3, 5, 0, 45)],
    "tags": [["gift", "bulk"], [], ["new"]],
})
customers = ff.from_dict({"customer": ["north", "south"], "city": ["Oslo", "Paris"]})
`

const sampleFiles = `plain = orders.drop("at", "tags")
plain.write_csv("orders.csv"); plain.write_parquet("orders.parquet"); plain.write_excel("orders.xlsx")
plain.write_json("orders.json"); plain.write_ndjson("orders.ndjson")
plain.write_database("f/shop/db", "orders"); plain.write_csv_to_cloud_storage("orders/2024.csv", "f/shop/lake")
plain.write_csv_to_cloud_storage("orders.csv", "f/shop/lake"); plain.write_json_to_cloud_storage("orders.json", "f/shop/lake")
plain.write_parquet_to_cloud_storage("orders.parquet", "f/shop/lake")
`

// TestReference runs the example of every operation and holds the reference page to the results.
func TestReference(t *testing.T) {
	folder := &connect.Folder{Dir: t.TempDir()}
	resources := exampleResources(t)
	if _, err := runRequest(t.Context(), runner.Request{Folder: folder, Resources: resources, Text: samples + sampleFiles}); err != nil {
		t.Fatal(err)
	}
	rows := map[*ops.Op]*string{}
	t.Run("examples", func(t *testing.T) {
		for _, op := range ops.All() {
			row := new(string)
			rows[op] = row
			t.Run(op.Name, func(t *testing.T) {
				t.Parallel()
				if program := check.Check(exampleProgram(op), check.Options{}); len(program.Needs) == 1 && program.Needs[0].Code != nil || strings.HasSuffix(op.Name, "_catalog_table") {
					*row = referenceRow(op, table{}) // it needs Python or Spark, so it is only checked
					return
				}
				result, err := runRequest(t.Context(), runner.Request{Folder: folder, Resources: resources, Text: exampleProgram(op)})
				if err != nil {
					t.Fatalf("%s: %v", op.Example, err)
				}
				*row = referenceRow(op, result)
			})
		}
	})
	if t.Failed() {
		return
	}
	page := referenceText(rows)
	if *update {
		if err := os.WriteFile(filepath.FromSlash(referencePage), []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stored := string(readFile(t, referencePage))
	for line := range strings.Lines(page) {
		if !strings.Contains(stored, line) {
			t.Errorf("docs/reference.md lacks this line; if it is right, run with -update:\n%s", line)
		}
	}
	if len(stored) != len(page) {
		t.Error("docs/reference.md is out of date; run with -update")
	}
}

func exampleProgram(op *ops.Op) string {
	if op.Receiver() == "formula" {
		return samples + "result = orders.with_columns(flowfile_formulas=[" + syntax.Quote(op.Example) + `], output_column_names=["x"]).select("x")`
	}
	text := samples + "result = " + op.Example
	if program := check.Check(text, check.Options{}); program.Bindings[len(program.Bindings)-1].Frame != nil {
		return text
	}
	return samples + "result = orders.select(" + op.Example + ")"
}

func referenceText(rows map[*ops.Op]*string) string {
	var page strings.Builder
	page.WriteString("# FlowFrame reference\n\nEvery operation, generated from the table in `shared/ops`. [The language](language.md) explains how they fit together.\n" +
		"Each example with a result is run by a test, after this code. An expression's result is that of `orders.select(...)`.\n\n```python\n" + samples + "```\n\n")
	for _, section := range ops.Sections() {
		anchor := strings.NewReplacer(" ", "-", "'", "").Replace(strings.ToLower(section.Title))
		fmt.Fprintf(&page, "- [%s](#%s)\n", section.Title, anchor)
	}
	page.WriteString("- [Differences from Polars](#differences-from-polars)\n")
	for _, section := range ops.Sections() {
		fmt.Fprintf(&page, "\n## %s\n\n| Operation | What it does | Example |\n|---|---|---|\n", section.Title)
		for i := range section.Ops {
			page.WriteString(*rows[&section.Ops[i]])
		}
	}
	page.WriteString("\n## Differences from Polars\n\nThese are deliberate. Anything else that differs from Polars 1.44 is a bug.\n\n")
	for _, difference := range ops.Differences {
		fmt.Fprintf(&page, "- %s\n", difference.Text)
	}
	return page.String()
}

func referenceRow(op *ops.Op, result table) string {
	doc := []string{strings.NewReplacer("<", "&lt;", "*", `\*`, "_", `\_`).Replace(op.Doc)}
	if op.Aliases != "" {
		doc = append(doc, "Also `"+strings.Join(strings.Fields(op.Aliases), "`, `")+"`.")
	}
	for _, param := range op.Params() {
		if len(param.Choices) > 1 {
			doc = append(doc, "`"+param.Name+"`: "+strings.Join(param.Choices, ", ")+".")
		}
	}
	usage := op.Usage()
	if op.Receiver() == "group_by" {
		usage = "group_by(...)." + usage
	}
	cells := []string{"`" + usage + "`", strings.Join(doc, " "), strings.TrimSuffix("`"+op.Example+"`<br>→ "+shortResult(op, result), "<br>→ ")}
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func isChanging(op *ops.Op) bool {
	return strings.HasSuffix(op.Name, ".now") || strings.HasSuffix(op.Name, ".today") || strings.Contains(op.Name, "random_int")
}

// shortResult spells a result column by column.
func shortResult(op *ops.Op, result table) string {
	var columns []string
	for i, column := range result.Columns {
		var cells []string
		for _, row := range result.Rows {
			cells = append(cells, encode(roundedFloat(row[i])))
		}
		text := column.Type + " `" + strings.Join(cells, ", ") + "`"
		if isChanging(op) || cells == nil {
			text = column.Type
		}
		if len(result.Columns) > 1 || op.IsStep() || op.Rename != nil {
			text = "**" + column.Name + "** " + text
		}
		columns = append(columns, text)
	}
	return strings.Join(columns, "; ")
}

// roundedFloat drops the last digits of a fraction, which differ between machines.
func roundedFloat(cell any) any {
	if number, ok := cell.(json.Number); ok && len(number) > 10 && strings.Contains(string(number), ".") {
		value, _ := number.Float64()
		return json.Number(strconv.FormatFloat(value, 'g', 6, 64))
	}
	return cell
}
