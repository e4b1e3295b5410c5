package sparksql

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Refusal is a part of a plan that Spark cannot match.
type Refusal struct { //nolint:errname // first of all a part of a verdict
	span    diag.Span // empty for the step as a whole
	lacks   diag.Text // completes "it lacks ...", if there is more to say than the operation's name
	instead string
}

// Message words the refusal of an operation.
func (r *Refusal) Message(operation string) diag.Text {
	if r.lacks == nil {
		return diag.Textf("%s is not supported on Spark", operation)
	}
	return diag.Textf("%s is not supported on Spark here: it lacks %s", operation, r.lacks)
}

func (r *Refusal) problem(operation string, span diag.Span) plan.Problem {
	hint := cmp.Or(r.instead, "write it another way, or run the pipeline on this machine")
	return plan.Problem{Code: Refused, Severity: diag.Error, Span: span, Message: r.Message(operation), Hint: diag.Textf("%s", hint)}
}

func (r *Refusal) Error() string { return r.Message("a step").String() }

// refusalsOf looks at one node, and not at its inputs.
func refusalsOf(node *plan.Node) (found []*Refusal) {
	var exprs []*plan.Expr
	switch op := node.Op.(type) {
	case *plan.Scan:
		if found = append(found, refuseSource(op.Source, op.Fact.Layout)); found[0] == nil {
			for _, column := range node.Columns {
				found = append(found, refuseType(column.Type, diag.Span{}))
			}
		}
	case *plan.Write:
		found = append(found, refuseTarget(op.Target, node.Columns))
	case *plan.Query:
		found = append(found, &Refusal{})
	case *plan.Values:
		for _, column := range node.Columns {
			found = append(found, refuseType(column.Type, diag.Span{}))
		}
		exprs = slices.Concat(op.Columns...)
	case *plan.Project:
		exprs = append(slices.Clip(op.Exprs), &plan.Expr{Form: plan.Column, Rows: op.Rows})
	case *plan.Filter:
		exprs = []*plan.Expr{op.Keep}
	case *plan.Aggregate:
		exprs = slices.Concat(op.Keys, op.Values)
	case *plan.Join:
		exprs = op.On
	case *plan.Sort:
		for _, key := range op.Keys {
			exprs = append(exprs, key.By)
		}
	}
	if len(node.Columns) == 0 {
		found = append(found, &Refusal{lacks: diag.Textf("tables with no columns")})
	}
	(&plan.Expr{Form: plan.Column, Args: exprs}).Any(func(e *plan.Expr) bool {
		found = append(found, refuseExpr(e))
		return false
	})
	if found = slices.DeleteFunc(found, func(r *Refusal) bool { return r == nil }); len(found) == 0 {
		return nil
	}
	return found
}

func refuseExpr(e *plan.Expr) *Refusal {
	switch e.Form {
	case plan.Column:
		return nil
	case plan.PerList:
		return &Refusal{span: e.Span, lacks: diag.Textf("aggregates and windows over the elements of a list"), instead: "explode the frame, and group it again"}
	case plan.RowCall, plan.AggCall, plan.WinCall:
		if _, lacks := translate(e); lacks != nil && *lacks != "" {
			return &Refusal{span: e.Span, lacks: diag.Textf("%s", string(*lacks))}
		} else if lacks != nil {
			return &Refusal{span: e.Span}
		}
	}
	return refuseType(e.Type, e.Span)
}

func refuseType(t types.Type, span diag.Span) *Refusal {
	for _, kind := range lackedKinds {
		if holds(t, kind) {
			return &Refusal{span: span, lacks: diag.Textf("the type %s", string(kind))}
		}
	}
	return nil
}

// option is an argument of a reader or a writer, and whether it was given.
type option struct {
	name  string
	given bool
}

func refuseOptions(options ...option) *Refusal {
	if at := slices.IndexFunc(options, func(o option) bool { return o.given }); at >= 0 {
		return &Refusal{lacks: diag.Textf("%s", options[at].name)}
	}
	return nil
}

func isUTF8(encoding string) bool { return listed("  utf8 utf-8 ", strings.ToLower(encoding)) }

// RefuseSource returns why Spark cannot read a source, whatever is in it, or nil.
func RefuseSource(source plan.Source) *plan.Problem {
	r, operation := refuseSource(source, nil), "read_"+source.Format
	if r == nil {
		return nil
	} else if source.Remote != nil {
		operation = "reading through a connection"
	}
	return new(r.problem(operation, diag.Span{}))
}

func refuseSource(source plan.Source, layout *plan.Layout) *Refusal {
	switch {
	case source.Remote != nil || source.Format == plan.Excel || source.Format == plan.Computed:
		return &Refusal{}
	case source.Format == plan.CSV && layout != nil && !layout.Plain:
		return &Refusal{
			lacks:   diag.Textf("the cleaning that this file needs, as for titles, ragged or empty rows, a single column, or numbers and dates in a local spelling"),
			instead: "read the columns as text with infer_schema=False and convert them, or save the file as Parquet on this machine",
		}
	}
	return refuseOptions(
		option{"lists of paths", len(source.MorePaths) > 0}, option{"encodings other than UTF-8", !isUTF8(source.Encoding)},
		option{"row_index_name", source.RowIndex != ""}, option{"include_file_paths", source.PathColumn != ""},
		option{"skip_rows", source.SkipRows != nil && *source.SkipRows > 0}, option{"skip_lines", source.SkipLines > 0},
		option{"skip_footer", source.SkipFooter != nil && *source.SkipFooter > 0}, option{"skip_rows_after_header", source.SkipAfterHeader > 0},
		option{"header_rows", source.HeaderRows > 1}, option{"comment_prefix", source.CommentPrefix != ""},
		option{"trim", source.Trim != nil && *source.Trim}, option{"truncate_ragged_lines", source.TruncateRagged},
		option{"ignore_errors", source.IgnoreErrors}, option{"hive_partitioning=False", source.Hive != nil && !*source.Hive},
	)
}

func refuseTarget(target plan.Target, columns []types.Column) *Refusal {
	if target.Remote != nil || target.Format == plan.Excel {
		return &Refusal{}
	}
	for _, column := range columns {
		if holds(column.Type, types.Time) || holds(column.Type, types.Duration) {
			return &Refusal{lacks: diag.Textf("a way to save %q, which is %s", column.Label(), column.Type), instead: "turn it into text or a number first"}
		}
	}
	return refuseOptions(
		option{"encodings other than UTF-8", !isUTF8(target.Encoding)}, option{"include_bom", target.BOM}, option{"brotli", target.Compression == "brotli"},
		option{"quote_style", target.QuoteStyle != "" && target.QuoteStyle != "necessary"},
		option{"decimal_comma", target.DecimalComma}, option{"float_precision", target.FloatPrecision != nil},
		option{"date_format", target.Formats[types.Date] != ""}, option{"datetime_format", target.Formats[types.Datetime] != ""},
	)
}
