package ops

import (
	"cmp"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// ConnectionParam names the resource through which a step reads or writes.
const ConnectionParam = "connection_name"

const (
	tableSig = `connection_name: str, table_name: str, *, schema_name: str = None, ` +
		`if_exists: append|replace|upsert|fail = "append", merge_keys: strs = None`
	objectsSig = `source: strs, *, connection_name: str, delimiter/separator: str = None, sheet_name: str = None, encoding: str = "utf8", ` +
		gridSig + typesSig + frameSig + `quote_char: any = '"', trim: bool = None, truncate_ragged_lines: bool = False, ` +
		`stack_sheets: str = None, fill_merged: bool = False, hive_partitioning: bool = None, cut_nanoseconds: bool = False, flow_graph: ignored`
	formatSig      = `file_format: csv|parquet|json|ndjson|excel = None, `
	delimiterSig   = `delimiter: str = ";", encoding: str = "utf8"`
	compressionSig = `compression: snappy|gzip|brotli|lz4|zstd = "snappy"`
)

var connectionOps = []Op{{
	Name: "ff.read_database", Effect: Connects, CodeParam: "query", Native: true,
	Sig:     `connection_name: str, *, table_name: str = None, schema_name: str = None, query: str = None, params: any = None, flow_graph: ignored`,
	Doc:     "Reads a table, or one SELECT with params bound to its placeholders, from PostgreSQL, MySQL, SQL Server or SQLite.",
	Example: `ff.read_database("f/shop/db", table_name="orders")`,
	Step: func(c *Call) *plan.Node {
		if !c.Has("query") && !c.Has("table_name") {
			c.host.Report(diag.Diagnostic{Code: "incomplete", Severity: diag.Incomplete, Span: c.Span, Message: diag.Textf("read_database needs table_name or query")})
			panic(bailout{})
		}
		if c.Has("table_name") && (c.Has("query") || c.Has("params")) {
			c.Fail("table_name", "argument-value", "read_database takes either table_name, or query with any params")
		}
		source := plan.Source{Format: plan.Database, Path: "query", Remote: c.remote()}
		if c.Has("table_name") {
			source.Remote.Schema, source.Path = c.tableName()
			return c.scan(source)
		}
		source.Remote.Query = c.filled("query")
		for _, param := range c.Arg("params").Items() {
			if !param.IsPlain() {
				c.FailAt(param.Span, "argument-type", "params is a list of numbers, texts, Booleans and None; write a date as text")
			}
			source.Remote.Params = append(source.Remote.Params, param.Data)
		}
		return c.scan(source)
	},
}, {
	Name: "frame.write_database", Effect: Writes, Native: true, Sig: tableSig, Step: writeTable,
	Doc:     "Saves the frame in a table, in one transaction, when the pipeline runs. An upsert matches rows by merge_keys. A missing table is created.",
	Example: `customers.write_database("f/shop/db", "customers", if_exists="upsert", merge_keys="customer")`,
}, {
	Name: "ff.write_database", Effect: Writes, Native: true, Sig: "df: frame, " + tableSig, Step: writeTable,
	Doc: "write_database as a function.", Example: `ff.write_database(customers, "f/shop/db", "cities")`,
}, {
	Name: "ff.read_from_cloud_storage", Effect: Connects, Native: true, Sig: strings.Replace(objectsSig, "delimiter", formatSig+"delimiter", 1),
	Doc:     "Reads an object, a folder or a glob from S3-compatible storage, as a file is read. The format goes by the name unless given.",
	Example: `ff.read_from_cloud_storage("orders/*.csv", connection_name="f/shop/lake")`,
	Step:    func(c *Call) *plan.Node { return c.scanObjects(c.objectFormat("source")) },
},
	objectReader(plan.CSV), objectReader(plan.Parquet), objectReader(plan.JSON),
	{
		Name: "ff.write_to_cloud_storage", Effect: Writes, Native: true,
		Sig:     `df: frame, path: str, *, connection_name: str, ` + formatSig + delimiterSig + ", " + compressionSig + `, write_mode: overwrite| = "overwrite"`,
		Doc:     "Saves the frame as one object in S3-compatible storage when the pipeline runs. The format goes by the name unless given; JSON has one object per line.",
		Example: `ff.write_to_cloud_storage(customers, "out/customers.parquet", connection_name="f/shop/lake")`,
		Step:    func(c *Call) *plan.Node { return c.writeObject(c.objectFormat("path")) },
	},
	objectWriter(plan.CSV, ", "+delimiterSig), objectWriter(plan.Parquet, ", "+compressionSig), objectWriter(plan.JSON, ""),
	{
		Name: "ff.read_api", Effect: Connects, CodeParam: "url", Native: true,
		Sig: `url: str, *, connection_name: str = None, record_path: str = "", pagination: any = None, params: any = None, headers: any = None, ` +
			`method: GET|POST = "GET", json_body: any = None, timeout_seconds: float = 30.0, max_retries: int = 3, ` +
			`schema: any = None, schema_overrides: any = None, auth: any = None, flow_graph: ignored`,
		Doc:     "Reads the records of a JSON API, page by page. A connection gives the base address and the credentials.",
		Example: `ff.read_api("orders", connection_name="f/shop/api", record_path="data", pagination={"pagination_type": "page"})`,
		Step:    readAPI,
	},
}

func objectReader(format string) Op {
	name := "scan_" + format + "_from_cloud_storage"
	return Op{
		Name: "ff." + name, Effect: Connects, Native: true, Sig: objectsSig, Doc: "read_from_cloud_storage for one format.",
		Example: "ff." + name + `("s3://lake/orders.` + format + `", connection_name="f/shop/lake")`,
		Step:    func(c *Call) *plan.Node { return c.scanObjects(format) },
	}
}

func objectWriter(format, options string) Op {
	name := "write_" + format + "_to_cloud_storage"
	return Op{
		Name: "frame." + name, Effect: Writes, Native: true, Sig: "path: str, connection_name: str" + options, Doc: "write_to_cloud_storage for one format.",
		Example: "customers." + name + `("s3://lake/customers.` + format + `", "f/shop/lake")`,
		Step:    func(c *Call) *plan.Node { return c.writeObject(format) },
	}
}

// filled returns a text argument that may not be blank.
func (c *Call) filled(param string) string {
	if strings.TrimSpace(c.Text(param)) == "" || strings.ContainsRune(c.Text(param), 0) {
		c.Fail(param, "argument-value", "%s needs some text for %s", c.Op.Title(), param)
	}
	return c.Text(param)
}

func (c *Call) remote() *plan.Remote {
	if !c.Has(ConnectionParam) {
		return &plan.Remote{}
	}
	return &plan.Remote{Connection: strings.TrimPrefix(c.filled(ConnectionParam), "$res:")}
}

// tableName takes a dot for the end of the schema's name, unless that is given.
func (c *Call) tableName() (schema, table string) {
	if before, after, dotted := strings.Cut(c.filled("table_name"), "."); dotted && !c.Has("schema_name") {
		return before, after
	}
	return c.Text("schema_name"), c.Text("table_name")
}

func writeTable(c *Call) *plan.Node {
	target := plan.Target{Format: plan.Database, Remote: c.remote()}
	remote := target.Remote
	remote.Schema, target.Path = c.tableName()
	remote.IfExists, remote.Keys = c.Text("if_exists"), c.Texts("merge_keys")
	if (remote.IfExists == plan.Upsert) != (len(remote.Keys) > 0) {
		c.Fail("if_exists", "argument-value", `if_exists="upsert" and merge_keys go together: the keys are the columns by which rows are matched`)
	}
	for _, key := range c.Arg("merge_keys").Items() {
		c.one(key, true)
	}
	return c.writeTo(target)
}

func (c *Call) objectFormat(param string) string {
	name, _ := c.Arg(param).Data.(string)
	if paths := c.Texts(param); len(paths) > 0 {
		name = paths[0]
	}
	if format := cmp.Or(c.Text("file_format"), plan.FormatOf(name)); format != "" {
		return format
	}
	return plan.Parquet
}

func (c *Call) scanObjects(format string) *plan.Node {
	source := c.gridSource(format)
	source.Remote, source.Separator = c.remote(), c.character("delimiter")
	source.Encoding, source.Sheet = c.Text("encoding"), c.Text("sheet_name")
	if quote := c.character("quote_char"); quote != `"` {
		source.Quote = &quote
	}
	source.Trim, source.TruncateRagged = optional[bool](c, "trim"), c.Bool("truncate_ragged_lines")
	source.StackSheets, source.FillMerged = c.Text("stack_sheets"), c.Bool("fill_merged")
	source.Hive, source.CutNanoseconds = optional[bool](c, "hive_partitioning"), c.Bool("cut_nanoseconds")
	return c.scan(source)
}

func (c *Call) writeObject(format string) *plan.Node {
	target := plan.Target{Format: format, Path: c.filled("path"), Remote: c.remote()}
	switch format {
	case plan.CSV:
		c.refuseTypes(types.List, types.Struct, types.Binary)
		target.Separator, target.Encoding = c.character("delimiter"), c.Text("encoding")
	case plan.Parquet:
		target.Compression = c.Text("compression")
	case plan.Excel:
		c.refuseTypes(types.List, types.Struct, types.Binary)
		target.Sheet = "Sheet1"
	default:
		c.refuseTypes(types.Binary)
		target.Format = plan.NDJSON
	}
	return c.writeTo(target)
}
