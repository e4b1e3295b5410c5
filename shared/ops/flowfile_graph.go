package ops

import (
	"headrace/shared/plan"
	"headrace/shared/types"
)

// componentsSQL gives each linked value the number of its connected group.
//
// Passing labels along links would take as many rounds as the longest path. This contracts
// the graph instead (Bögeholz, Brand and Todor, "In-database connected component analysis"):
// at each level every node merges into its neighbour of least hash, which takes a logarithmic
// number of levels. The hash of a 64-bit integer is one-to-one, so it also serves as the new id.
// A node with no links left is a root, and members walks back down from the roots.
const componentsSQL = `WITH RECURSIVE
nodes AS MATERIALIZED (
	SELECT name, min(place) AS earliest, row_number() OVER ()::UBIGINT AS id
	FROM (SELECT unnest([source, target]) AS name, place FROM links WHERE source IS NOT NULL AND target IS NOT NULL)
	GROUP BY name),
edges(level, a, b) AS (
	SELECT 0, unnest([s.id, t.id]), unnest([t.id, s.id])
	FROM links JOIN nodes s ON source = s.name JOIN nodes t ON target = t.name
	UNION ALL (
		WITH merged AS (SELECT a, least(hash(a), min(hash(b))) AS parent FROM edges GROUP BY a)
		SELECT DISTINCT level + 1, s.parent, t.parent
		FROM edges JOIN merged s ON edges.a = s.a JOIN merged t ON edges.b = t.a
		WHERE s.parent <> t.parent)),
merges AS MATERIALIZED (SELECT level, a AS id, least(hash(a), min(hash(b))) AS parent FROM edges GROUP BY level, a),
members(level, id, root) AS (
	SELECT m.level, m.id, (m.level, m.parent) FROM merges m ANTI JOIN merges up ON up.level = m.level + 1 AND up.id = m.parent
	UNION ALL
	SELECT m.level, m.id, root FROM merges m JOIN members up ON up.level = m.level + 1 AND up.id = m.parent)
SELECT name, dense_rank() OVER (ORDER BY earliest)::UBIGINT AS component
FROM (SELECT name, min(earliest) OVER (PARTITION BY root) AS earliest FROM members JOIN nodes USING (id) WHERE level = 0)`

func solveGraph(c *Call) *plan.Node {
	groupType, width := types.Of(types.UInt64), len(c.Input().Columns)
	ends := c.unify(c.oneColumn("col_from").Expr, c.oneColumn("col_to").Expr)
	links := project(c.Input(), []Field{
		{Expr: ends[0], Name: "source"}, {Expr: ends[1], Name: "target"}, {Expr: c.rowIndex(nil), Name: "place"},
	})
	components := &plan.Node{
		Op:      &plan.Query{SQL: componentsSQL, Tables: []string{"links"}, Trusted: true},
		Inputs:  []*plan.Node{links},
		Columns: []types.Column{{Name: "name", Type: ends[0].Type}, {Name: "component", Type: groupType}},
	}
	source := c.SQL(ends[0].Type, "CASE WHEN {1} IS NOT NULL THEN {0} END", ends...)
	joined := pairRows(extend(c.Input(), source), components, "left", "left", c.equalAt(width, width+1))
	group := Field{Expr: c.SQL(groupType, "coalesce({0}, 0)", fieldAt(joined, width+2).Expr), Name: c.Text("output_column_name")}
	return project(joined, withField(fieldsOf(joined)[:width], group))
}
