// Package sqlgen compiles a plan to one query that gives the rows Polars would: DuckDB's, unless a Dialect overrides it.
package sqlgen

import "headrace/shared/plan"

// Settings must be in force for a compiled query to be right. The compiler picks each
// join's sides itself, and a rewritten IN list would lose the row order.
var Settings = []string{
	"SET GLOBAL TimeZone='UTC'",
	"SET GLOBAL parquet_use_page_index=false",
	"SET GLOBAL disabled_optimizers='join_order,build_side_probe_side,in_clause'",
}

// Table is how a query reads a Scan.
type Table struct {
	// From is a table or a table function that yields the rows in file order.
	From string
	// Columns are expressions over From, one per column of the node, of the type that TypeName gives.
	Columns []string
	// Position are cheap expressions over From that sort the rows in file order, if there are any.
	Position []string
	// Scattered means that From yields the rows in any order, which Position restores.
	Scattered bool
}

// Options adapt a query to its host.
type Options struct {
	// Table says how to read a node whose Op is a *plan.Scan.
	Table func(scan *plan.Node) Table
	// Stored may return a table that already holds a node's rows, which then is not computed again.
	Stored func(node *plan.Node) (Table, bool)
	// AnyOrder lets the rows come in any order, as for counting them.
	AnyOrder bool
	// Repeatable fixes the order of rows, whatever that costs, also where Polars leaves it free, so that pages fit together.
	Repeatable bool
	// Dialect is set for an engine that holds a table in partitions.
	Dialect Dialect
}

// FaultPrefix starts the text of each error that a compiled query raises itself:
// "HR:CODE:STEP:VALUE", where STEP is a step's index and VALUE the offending cell.
const FaultPrefix = "HR:"
