package runner

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"headrace/server/internal/spark"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const (
	// MostClusterRows is how many rows of a frame may come back from a cluster.
	MostClusterRows = 100_000
	// mostCountedRows is the size of sources past which a cluster is not kept busy counting steps unasked.
	mostCountedRows = 20_000_000
)

func (c *cluster) prepare(ctx context.Context, roots []*plan.Node, outputs ...string) error {
	if err := c.connect(ctx, nil, outputs); err != nil || c.isPreview && c.currentStage == openingStage {
		return err
	}
	for _, root := range roots {
		if err := c.load(ctx, unwritten(root)); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) preparePage(ctx context.Context, page *plan.Node) error { return c.load(ctx, page) }

// load stores a node's rows in the job's session.
func (c *cluster) load(ctx context.Context, node *plan.Node) error {
	if _, ok := c.stored[node]; ok {
		return nil
	}
	if err := c.bring(ctx, node); err != nil {
		return err
	}
	var held, values []string
	for i, column := range node.Columns {
		name := sqlgen.ResultColumn(i)
		held = append(held, name+": "+sqlgen.Quote(sqlgen.TypeName(sentAs(column.Type))))
		values = append(values, name+"::"+sqlgen.TypeName(column.Type)+" AS "+name)
	}
	_, err := c.storeQuery(ctx, node, fmt.Sprintf("SELECT %s FROM read_json(%s, format='newline_delimited', records=true, columns={%s}, hive_partitioning=false)",
		strings.Join(values, ", "), sqlgen.Quote(sqlgen.Pattern(c.brought[node])), strings.Join(held, ", ")))
	return err
}

// sentAs is the type that a column has in the JSON from a cluster.
func sentAs(t types.Type) types.Type {
	return replaceKinds(t, map[types.Kind]types.Kind{types.Time: types.Datetime, types.Decimal: types.String, types.Int128: types.String})
}

// bring computes a node on the cluster, and saves its rows in a file as they arrive.
func (c *cluster) bring(ctx context.Context, node *plan.Node) error {
	if c.brought[node] != "" {
		return nil
	}
	if refusal := c.refusalBehind(node); refusal != nil {
		return refusal
	}
	sql, err := sparksql.AsJSON(node, sqlgen.Options{Repeatable: c.isPreview}, MostClusterRows+1)
	if err != nil {
		return blame(node, err)
	}
	scratch, err := c.scratchDir()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(scratch, "rows-")
	if err != nil {
		return err
	}
	out, rows := bufio.NewWriter(file), 0
	err = c.do(ctx, func(s *spark.Session) error {
		return s.Texts(ctx, sql, func(row string) error {
			if rows++; rows > MostClusterRows {
				return tooLarge()
			}
			_, err := out.WriteString(row + "\n")
			return err
		})
	})
	if err = errors.Join(err, out.Flush(), file.Close()); err == nil {
		c.brought[node] = file.Name()
	}
	return blame(node, err)
}

func tooLarge() *Failure {
	return &Failure{
		Class: ClassTooLarge, Message: diag.Textf("this has more than %s rows, and no more come back from a cluster", MostClusterRows),
		Hint: diag.Textf("aggregate or filter it first, or save it with write_parquet or write_catalog_table"),
	}
}

func isTooLarge(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Class == ClassTooLarge
}

// refusalBehind returns the verdict's refusal of something that a node may need. Refusals leave frames their columns.
func (c *cluster) refusalBehind(node *plan.Node) *Failure {
	program, needed := c.checked.Program, upstream(node)
	for _, d := range program.Diagnostics {
		switch at := slices.IndexFunc(program.Steps, func(step *check.Step) bool { return step.Span.Contains(d.Span) }); {
		case d.Code != sparksql.Refused:
		case at < 0:
			return &Failure{Class: ClassCheck, Message: d.Message, Hint: d.Hint}
		case slices.ContainsFunc(program.Steps[at].Outputs, func(frame *check.Frame) bool { return slices.Contains(needed, frame.Node) }):
			return &Failure{Class: ClassCheck, Step: c.ref(program.Steps[at]), Message: d.Message, Hint: d.Hint}
		}
	}
	return nil
}

// measure computes one whole number over a node's rows.
func (c *cluster) measure(ctx context.Context, node *plan.Node, aggregate string) (number int64, err error) {
	if refusal := c.refusalBehind(node); refusal != nil {
		return 0, refusal
	}
	sql, err := sparksql.Compile(node, sqlgen.Options{AnyOrder: true})
	if err == nil {
		err = c.do(ctx, func(s *spark.Session) error {
			return s.Scan(ctx, "SELECT string("+aggregate+") FROM ("+sql+")", &number)
		})
	}
	return number, blame(node, err)
}

func (c *cluster) count(ctx context.Context, node *plan.Node) (int64, error) {
	return c.measure(ctx, node, "count(*)")
}

func (c *cluster) countFrames(ctx context.Context, frames []*check.Frame, found func(Count)) error {
	for _, frame := range frames {
		count := Count{Step: frame.Step.Index, Port: frame.Port, Key: c.planKey(frame.Node)}
		var known bool
		if count.Rows, known = c.knownRows(frame.Node); !known {
			if sourceRows(frame.Node) > mostCountedRows {
				continue
			}
			err := c.runner.previews.wait(ctx)
			if err == nil {
				count.Rows, err = c.count(ctx, unwritten(frame.Node))
			}
			switch {
			case err == nil:
				c.remember(frame.Node, count.Rows)
			case ctx.Err() != nil || c.err != nil || mayBeMisread(err) && c.guessing():
				return err
			default:
				count.Failure = c.explain(ctx, err)
			}
		}
		found(count)
	}
	return nil
}
