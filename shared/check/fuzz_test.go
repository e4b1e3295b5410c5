package check_test

import (
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

const fuzzHeader = `import flowfile as ff
import flowfile.selectors as cs
from flowfile import col
from datetime import date, datetime, time, timedelta
from decimal import Decimal
orders = ff.read_csv("orders.csv").with_columns(customer="status", at=col("day").cast(ff.Datetime), tags=col("status").str.split(","))
customers = orders.select("customer", city="status")
`

// FuzzCheck holds that no text stops the checker or the compiler, and that diagnostics point into the text.
func FuzzCheck(f *testing.F) {
	for _, op := range ops.All() {
		if strings.HasPrefix(op.Example, "orders") || strings.HasPrefix(op.Example, "customers") {
			f.Add(op.Example)
		} else {
			f.Add("orders.select(" + op.Example + ")")
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		text := fuzzHeader + "result = " + code
		program := checked(text, check.Options{})
		for _, d := range program.Diagnostics {
			if d.Span.Start > d.Span.End || d.Span.End > len(text) || d.Message.String() == "" {
				t.Errorf("malformed diagnostic %+v", d)
			}
		}
		if node := program.Result.Node; node != nil {
			sqlgen.Compile(node, sqlgen.Options{Table: func(scan *plan.Node) sqlgen.Table {
				return sqlgen.Table{From: "files", Columns: scan.Schema().Names()}
			}})
		}
	})
}
