package runner

import (
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/database"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// usage is what some roots need of the nodes before them.
type usage struct {
	columns map[*plan.Node]map[int]bool
	// readers has a nil for a root.
	readers map[*plan.Node][]*plan.Node
}

func survey(roots []*plan.Node) usage {
	u := usage{map[*plan.Node]map[int]bool{}, map[*plan.Node][]*plan.Node{}}
	nodes := upstream(roots...)
	for _, node := range nodes {
		u.columns[node] = map[int]bool{}
		for _, input := range node.Inputs {
			u.readers[input] = append(u.readers[input], node)
		}
	}
	for _, root := range roots {
		u.readers[root] = append(u.readers[root], nil)
		for i := range root.Columns {
			u.columns[root][i] = true
		}
	}
	for _, node := range slices.Backward(nodes) {
		u.passBack(node)
	}
	return u
}

// passBack marks the columns of a node's inputs that it needs. Only one that is merely passed on can be
// done without: a computed one is always given its values, since nulls might make it fail.
func (u usage) passBack(node *plan.Node) {
	_, isJoin := node.Op.(*plan.Join)
	need := func(column int) {
		for _, input := range node.Inputs {
			if column >= 0 && column < len(input.Columns) {
				u.columns[input][column] = true
			}
			if isJoin {
				column -= len(input.Columns)
			}
		}
	}
	var exprs []*plan.Expr
	positions := slices.Collect(maps.Keys(u.columns[node]))
	switch op := node.Op.(type) {
	case *plan.Project:
		positions, exprs = nil, []*plan.Expr{{Form: plan.Literal, Rows: op.Rows}}
		for i, e := range op.Exprs {
			if e.Form != plan.Column || e.Rows != nil || u.columns[node][i] {
				exprs = append(exprs, e)
			}
		}
	case *plan.Aggregate:
		positions, exprs = nil, slices.Concat(op.Keys, op.Values)
	case *plan.Filter:
		exprs = []*plan.Expr{op.Keep}
	case *plan.Sort:
		exprs = []*plan.Expr{{Form: plan.Literal, Order: op.Keys}}
	case *plan.Join:
		exprs = op.On
	case *plan.Distinct:
		positions = append(positions, op.Keys...)
	case *plan.Explode:
		positions = append(positions, op.Columns...)
	case *plan.Slice, *plan.Reverse, *plan.Concat:
	default:
		for _, input := range node.Inputs {
			for i := range input.Columns {
				u.columns[input][i] = true
			}
		}
		return
	}
	for _, e := range exprs {
		e.Any(func(part *plan.Expr) bool {
			if part.Form == plan.Column {
				need(part.Index)
			}
			return false
		})
	}
	for _, position := range positions {
		need(position)
	}
}

// partOf returns what to ask a database for, for scans that read the same.
func (j *job) partOf(ctx context.Context, u usage, twins []*plan.Node) (database.Part, error) {
	scan, picks := twins[0], map[int]bool{}
	for _, twin := range twins {
		maps.Copy(picks, u.columns[twin])
	}
	part := database.Part{Picks: slices.Sorted(maps.Keys(picks)), Limit: -1}
	if part.Picks == nil {
		part.Picks = []int{0}
	}
	if len(twins) > 1 || j.profiling { // a profile counts each step's own rows
		return part, nil
	}
	// origins says which of the scan's columns each of node's is, or -1.
	origins := make([]int, len(scan.Columns))
	for i := range origins {
		origins[i] = i
	}
	var passed []*plan.Node
	filtered := false
	for node := scan; len(u.readers[node]) == 1 && u.readers[node][0] != nil; {
		passed, node = append(passed, node), u.readers[node][0]
		conditions, goesOn := len(part.Where), false
		switch op := node.Op.(type) {
		case *plan.Project:
			goesOn, origins = op.Rows == nil && isRowByRow(op.Exprs...), mapOrigins(op.Exprs, origins)
		case *plan.Filter:
			if goesOn, filtered = isRowByRow(op.Keep), true; goesOn {
				found, err := j.conditionsOf(ctx, op.Keep, origins)
				if err != nil {
					return part, err
				}
				part.Where = append(part.Where, found...)
			}
		case *plan.Slice:
			if !filtered && op.Offset >= 0 && op.Length >= 0 && op.Length <= math.MaxInt32-op.Offset {
				part.Limit = op.Offset + op.Length
			}
		}
		if len(part.Where) > conditions || part.Limit >= 0 {
			j.thinned = append(j.thinned, passed...)
		}
		if !goesOn {
			break
		}
	}
	return part, nil
}

// isRowByRow reports whether no value of the expressions depends on which other rows there are.
func isRowByRow(exprs ...*plan.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return e.Shape == plan.Series }) &&
		!slices.ContainsFunc(exprs, func(e *plan.Expr) bool {
			return e.Any(func(part *plan.Expr) bool {
				return part.Rows != nil || part.Form == plan.AggCall || part.Form == plan.WinCall || part.Form == plan.Over
			})
		})
}

func mapOrigins(exprs []*plan.Expr, origins []int) []int {
	mapped := make([]int, len(exprs))
	for i, e := range exprs {
		mapped[i] = originOf(e, origins)
	}
	return mapped
}

// originOf returns the column of the scan that e is, if at most in a wider type of the same values, or -1.
func originOf(e *plan.Expr, origins []int) int {
	switch {
	case strings.HasPrefix(e.SQL, "coalesce({0}, CASE WHEN {1} IS NOT NULL THEN error({fault:cast}"): // what makes a cast strict
		return originOf(e.Args[0], origins)
	case e.SQL == "{0}" && e.Type.IsInteger() && e.Args[0].Type.IsInteger():
		return originOf(e.Args[0], origins)
	case e.SQL == "{0}" || e.SQL == "TRY_CAST({0} AS {type})":
		from, to := e.Args[0].Type, e.Type
		if from.Is(types.Decimal) && to.Is(types.Decimal) && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale {
			return originOf(e.Args[0], origins)
		}
	}
	if e.Form != plan.Column {
		return -1
	}
	return origins[e.Index]
}

// shapeOf returns a call's template without the numbers of its holes.
func shapeOf(e *plan.Expr) string {
	if e.Form != plan.RowCall {
		return ""
	}
	return regexp.MustCompile(`\{\w+\}`).ReplaceAllString(e.SQL, "_")
}

// conditionsOf returns simple tests that every row which passes keep must also pass.
func (j *job) conditionsOf(ctx context.Context, keep *plan.Expr, origins []int) (all []database.Condition, _ error) {
	mirrored := map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
	shape, args := shapeOf(keep), keep.Args
	subject, op, constants := keep, "=", []*plan.Expr{{Form: plan.Literal, Type: keep.Type, Value: true}}
	switch operator := strings.Trim(shape, "_ "); {
	case len(args) > 1 && shape == "_"+strings.Repeat(" AND _", len(args)-1):
		for _, arg := range args {
			found, err := j.conditionsOf(ctx, arg, origins)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	case len(args) > 1 && shape == "_ IN (_"+strings.Repeat(", _", len(args)-2)+")":
		subject, op, constants = args[len(args)-1], "IN", args[:len(args)-1]
	case shape == "_ IS NULL" || shape == "_ IS NOT NULL":
		subject, op, constants = args[0], operator, nil
	case mirrored[operator] != "" && keep.SQL == "{0} "+operator+" {1}":
		if subject, op, constants = args[0], operator, args[1:]; subject.Shape == plan.Constant {
			subject, op, constants = args[1], mirrored[operator], args[:1]
		}
	}
	condition := database.Condition{Column: originOf(subject, origins), Op: op}
	if condition.Column < 0 {
		return nil, nil
	}
	for _, constant := range constants {
		value, err := j.valueOf(ctx, constant)
		if value == nil || err != nil {
			return nil, err
		}
		condition.Values, condition.Type = append(condition.Values, value), constant.Type
	}
	return []database.Condition{condition}, nil
}

// valueOf returns a constant as a database.Condition holds it, or nil if e is none that every database takes.
func (j *job) valueOf(ctx context.Context, e *plan.Expr) (any, error) {
	t := e.Type
	if e.Shape != plan.Constant || e.Any(func(part *plan.Expr) bool { return unrepeatable.MatchString(part.SQL) }) {
		return nil, nil
	}
	if e.Form == plan.Literal && (t.Is(types.Boolean, types.String, types.Float64) || t.IsInteger()) {
		if number, ok := e.Value.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
			return nil, nil
		}
		return e.Value, nil
	}
	if !t.IsInteger() && !t.Is(types.Date, types.Datetime, types.Decimal) {
		return nil, nil
	}
	one := &plan.Expr{Form: plan.Literal, Type: types.Of(types.Boolean), Value: true}
	row := &plan.Node{Op: &plan.Values{Columns: [][]*plan.Expr{{one}}}, Columns: []types.Column{{Type: one.Type}}}
	node := &plan.Node{Op: &plan.Project{Exprs: []*plan.Expr{e}}, Inputs: []*plan.Node{row}, Columns: []types.Column{{Type: t}}}
	rows, err := decodeRows[[1]*string](ctx, j, "SELECT "+sqlgen.ResultColumn(0)+"::VARCHAR FROM "+j.from(node))
	if err != nil || rows[0][0] == nil {
		return nil, err
	}
	switch text := *rows[0][0]; {
	case t.IsInteger():
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, nil
		}
	case t.Is(types.Decimal):
		return text, nil
	case !regexp.MustCompile(`^[1-9]\d{3}-[\d :.-]+$`).MatchString(text): // a year that some databases lack
	case t.Zone != "":
		return text + "+00", nil
	default:
		return text, nil
	}
	return nil, nil
}
