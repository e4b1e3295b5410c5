package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const (
	targetSig      = `file/path: str, *, mkdir: ignored, maintain_order: ignored, `
	gzipSig        = `compression: uncompressed|gzip = None, compression_level: ignored`
	compressionDoc = " A name that ends in .gz is gzipped."
)

var writerOps = []Op{{
	Name: "frame.write_csv", Aliases: "sink_csv", Effect: Writes,
	Sig: targetSig + `separator: str = ",", include_header: bool = True, include_bom: bool = False, encoding: str = "utf8", ` +
		`line_terminator: str = "\n", quote_char: str = '"', quote_style: necessary|always|non_numeric|never = None, ` +
		`null_value: str = None, decimal_comma: bool = False, float_precision: int = None, date_format: str = None, ` +
		`datetime_format: str = None, time_format: str = None, escape_formulas: bool = True, batch_size: ignored, ` + gzipSig,
	Doc:     "Saves the frame as delimited text when the pipeline runs. Text that a spreadsheet would take for a formula gets an apostrophe in front." + compressionDoc,
	Example: `customers.write_csv("out/customers.csv", separator=";")`,
	Step: func(c *Call) *plan.Node {
		c.refuseTypes(types.List, types.Struct, types.Binary)
		if c.Has("float_precision") {
			c.count("float_precision", 0)
		}
		target := plan.Target{
			Format: plan.CSV, Compression: c.Text("compression"), NoHeader: !c.Bool("include_header"),
			Separator: c.character("separator"), Quote: c.character("quote_char"), QuoteStyle: c.Text("quote_style"),
			LineTerminator: c.Text("line_terminator"), NullValue: c.Text("null_value"),
			Encoding: c.Text("encoding"), BOM: c.Bool("include_bom"), DecimalComma: c.Bool("decimal_comma"),
			KeepFormulas: !c.Bool("escape_formulas"), FloatPrecision: optional[int64](c, "float_precision"),
			Formats: map[types.Kind]string{
				types.Date: c.sqlFormat("date_format"), types.Datetime: c.sqlFormat("datetime_format"), types.Time: c.sqlFormat("time_format"),
			},
		}
		if !slices.Contains([]string{"\n", "\r\n", "\r"}, target.LineTerminator) {
			c.Unsupported("line_terminator", "a line end other than LF, CRLF or CR")
		}
		return c.write(target)
	},
}, {
	Name: "frame.write_excel", Effect: Writes,
	Sig: `workbook/path: str, worksheet: str = "Sheet1", *, include_header: bool = True, ` +
		`autofit: ignored, autofilter: ignored, float_precision: ignored, table_style: ignored`,
	Doc:     "Saves the frame as a new .xlsx workbook with one sheet when the pipeline runs. Text is never a formula.",
	Example: `orders.write_excel("out/orders.xlsx", worksheet="Orders")`,
	Step: func(c *Call) *plan.Node {
		c.refuseTypes(types.Binary)
		return c.write(plan.Target{Format: plan.Excel, Sheet: c.Text("worksheet"), NoHeader: !c.Bool("include_header")})
	},
}, {
	Name: "frame.write_parquet", Aliases: "sink_parquet", Effect: Writes,
	Sig: targetSig + `compression: zstd|snappy|gzip|lz4|brotli|uncompressed = "zstd", compression_level: ignored, ` +
		`statistics: ignored, row_group_size: ignored, data_page_size: ignored, use_pyarrow: ignored`,
	Doc:     "Saves the frame as Parquet when the pipeline runs.",
	Example: `orders.write_parquet("out/orders.parquet")`,
	Step: func(c *Call) *plan.Node {
		return c.write(plan.Target{Format: plan.Parquet, Compression: c.Text("compression")})
	},
}, {
	Name: "frame.write_ndjson", Aliases: "sink_ndjson", Effect: Writes, Sig: targetSig + gzipSig,
	Doc:     "Saves the frame as one JSON object per line when the pipeline runs." + compressionDoc,
	Example: `orders.write_ndjson("out/orders.ndjson")`,
	Step:    func(c *Call) *plan.Node { return c.writeJSON(plan.NDJSON) },
}, {
	Name: "frame.write_json", Effect: Writes, Sig: targetSig + gzipSig,
	Doc:     "Saves the frame as a JSON array of objects when the pipeline runs." + compressionDoc,
	Example: `orders.write_json("out/orders.json")`,
	Step:    func(c *Call) *plan.Node { return c.writeJSON(plan.JSON) },
}}

func (c *Call) writeJSON(format string) *plan.Node {
	c.refuseTypes(types.Binary)
	return c.write(plan.Target{Format: format, Compression: c.Text("compression")})
}

// write saves the input under the name in the first argument.
func (c *Call) write(target plan.Target) *plan.Node {
	param := c.Op.Params()[0].Name
	if target.Path = c.Text(param); target.Path == "" {
		c.Fail(param, "argument-value", "%s needs the name of a file", c.Op.Title())
	}
	target.AnyOrder = c.Op.Param("maintain_order") >= 0 && c.Arg("maintain_order").Data == false
	return c.writeTo(target)
}

func (c *Call) writeTo(target plan.Target) *plan.Node {
	if len(c.Input().Columns) == 0 {
		c.Fail(Self, "no-columns", "%s has no columns to write", c.Op.Title())
	}
	return plan.NodeOver(c.Input(), &plan.Write{Target: target})
}

// sqlFormat translates an argument that is a date format.
func (c *Call) sqlFormat(param string) string {
	return directive().ReplaceAllStringFunc(c.Text(param), func(code string) string {
		sql, ok := sqlDirective(code)
		if !ok {
			c.Fail(param, "unsupported", "the code %s is not supported in %s; format the column with dt.strftime first", code, param)
		}
		return sql
	})
}

func (c *Call) refuseTypes(kinds ...types.Kind) {
	for _, column := range c.Input().Columns {
		if column.Type.Is(kinds...) {
			c.Fail(Self, "column-type", "%s cannot hold %q, which is %s; turn it into text, or use write_parquet",
				c.Op.Title(), column.Label(), column.Type)
		}
	}
}
