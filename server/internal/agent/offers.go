package agent

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// maxOffers bounds the tables that a stepwise task may use without reading them first.
const maxOffers = 3

// offer is a table that has a name before any step reads it. That spares a round, in which
// a small model tends to read the wrong file or to think that it is done.
type offer struct {
	name    string
	table   Table
	columns []types.Column
}

func (t Table) reader() string {
	if t.Connection != "" {
		arguments := syntax.Quote(t.Connection) + ", table_name=" + syntax.Quote(t.File)
		if t.Schema != "" {
			arguments += ", schema_name=" + syntax.Quote(t.Schema)
		}
		return "ff.read_database(" + arguments + ")"
	}
	arguments := syntax.Quote(t.File)
	if t.Sheet != "" {
		arguments += ", sheet_name=" + syntax.Quote(t.Sheet)
	}
	return "ff.read_" + t.Format + "(" + arguments + ")"
}

func (o offer) statement() string { return o.name + " = " + o.table.reader() }

// offer names a table if the task allows one more, and returns how the table is to be listed.
func (p *prompter) offer(table Table, columns []types.Column) string {
	name := change.NameFor(cmp.Or(table.Sheet, table.File))
	taken := name == "ff" || p.defines(name) || slices.ContainsFunc(p.offers, func(o offer) bool { return o.name == name })
	switch {
	case p.task.Stepwise && p.reads(table):
		return label(table) + ", which the pipeline reads: "
	case !p.task.Stepwise || len(p.offers) == maxOffers || taken:
		return label(table) + ": "
	}
	made := offer{name, table, columns}
	p.offers = append(p.offers, made)
	return made.statement() + "  # "
}

func (p *prompter) defines(name string) bool {
	return slices.ContainsFunc(p.statements, func(s shownStatement) bool { return slices.Contains(s.Names, name) })
}

func (p *prompter) reads(table Table) bool {
	return slices.ContainsFunc(p.readings(), func(scan *plan.Scan) bool {
		return scan.Source.Path == table.File && (table.Sheet == "" || scan.Source.Sheet == table.Sheet)
	})
}

// untaken returns the offers that no step has taken up.
func (p *prompter) untaken() []offer {
	return slices.DeleteFunc(slices.Clone(p.offers), func(o offer) bool { return p.defines(o.name) })
}

// withReaders puts before code the readers of the offers that it uses.
func (p *prompter) withReaders(code string) string {
	var readers []string
	tokens := syntax.Tokens(code)
	for _, o := range p.untaken() {
		for i, token := range tokens {
			isAttribute, isAssigned := i > 0 && tokens[i-1].Text == ".", i+1 < len(tokens) && tokens[i+1].Text == "="
			if token.Kind == syntax.NameToken && token.Text == o.name && !isAttribute && !isAssigned && !strings.Contains(code, o.statement()) {
				readers = append(readers, o.statement())
				break
			}
		}
	}
	return strings.Join(append(readers, code), "\n")
}
