package runner

import (
	"math"
	"regexp"
	"time"

	"headrace/server/internal/fingerprint"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// unrepeatable matches SQL whose rows may change although its sources do not.
var unrepeatable = regexp.MustCompile(`(?i)\b(now\(|today\(|current_(date|time)|random\(|uuid)`)

// planKey identifies a node's rows: it is a hash of what is computed and of the state of the sources.
func (j *job) planKey(node *plan.Node) string {
	node = unwritten(node)
	if key, ok := j.keys[node]; ok {
		return key
	}
	var parts []any
	if _, ok := node.Op.(*plan.Scan); ok {
		parts = append(parts, j.versionOf(node))
	} else {
		sql := ownSQL(node)
		parts = append(parts, sql)
		if unrepeatable.MatchString(sql) {
			parts = append(parts, j.record.Started.Truncate(time.Minute))
		}
	}
	for _, input := range node.Inputs {
		parts = append(parts, j.planKey(input))
	}
	j.keys[node] = fingerprint.OfValues(parts...)
	return j.keys[node]
}

// ownSQL compiles a node over stand-ins for its inputs. They are large, since only then
// does the SQL show which promises of order the node makes.
func ownSQL(node *plan.Node) string {
	alone := &plan.Node{Op: node.Op, Columns: node.Columns}
	for _, input := range node.Inputs {
		alone.Inputs = append(alone.Inputs, &plan.Node{Op: &plan.Scan{Fact: plan.Fact{Size: math.MaxInt32}}, Columns: input.Columns})
	}
	return sqlgen.Compile(alone, sqlgen.Options{Table: func(input *plan.Node) sqlgen.Table {
		return storedTable{name: "input"}.relation(input.Columns).table()
	}})
}
