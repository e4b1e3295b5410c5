package ops

import "headrace/shared/plan"

const catalogWriteSig = `table_name: str, *, write_mode: overwrite|append|error = "overwrite"`

var catalogOps = []Op{{
	Name: "ff.read_catalog_table", Effect: Connects, Native: true, Uncommon: true, Sig: "table_name: str, *, flow_graph: ignored",
	Doc:     "Reads a table or view of the Spark cluster that the pipeline runs on.",
	Example: `ff.read_catalog_table("shop.orders")`,
	Step: func(c *Call) *plan.Node {
		return c.scan(plan.Source{Format: plan.Catalog, Path: c.filled("table_name")})
	},
}, {
	Name: "frame.write_catalog_table", Effect: Writes, Native: true, Uncommon: true, Sig: catalogWriteSig, Step: writeCatalogTable,
	Doc:     "Saves the frame as a table of the Spark cluster when the pipeline runs. A missing table is created.",
	Example: `customers.write_catalog_table("shop.customers")`,
}, {
	Name: "ff.write_catalog_table", Effect: Writes, Native: true, Uncommon: true, Sig: "df: frame, " + catalogWriteSig, Step: writeCatalogTable,
	Doc: "write_catalog_table as a function.", Example: `ff.write_catalog_table(customers, "shop.cities")`,
}}

func writeCatalogTable(c *Call) *plan.Node {
	return c.writeTo(plan.Target{Format: plan.Catalog, Path: c.filled("table_name"), WriteMode: c.Text("write_mode")})
}
