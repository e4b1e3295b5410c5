package agent

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// deniesHeader matches a request that speaks of a file without a header.
var deniesHeader = regexp.MustCompile(`(?i)\b(no|without|lacks?|(n't|not) have)( an?y?)? (column )?(header|heading)|header-?less|has_header *= *false`)

// doubtHeader returns a table's columns, marked as data where the user has said that what
// looked like its header is not one: in the request, or in a reader of the pipeline.
func (p *prompter) doubtHeader(table Table, requested bool) []types.Column {
	columns := slices.Clone(table.Columns)
	doubt := func(header []types.Column) {
		for i := range columns {
			columns[i].FromData = columns[i].FromData || !slices.ContainsFunc(header, func(c types.Column) bool { return c.Name == columns[i].Name && !c.FromData })
		}
	}
	if requested && deniesHeader.MatchString(p.task.Scene.Request) {
		doubt(nil)
	}
	for _, reading := range p.readings() {
		source := reading.Source
		covers, _ := path.Match(source.Path, table.File) // a malformed pattern is a plain name
		covers = covers || path.Clean(source.Path) == table.File || strings.HasPrefix(table.File, path.Clean(source.Path)+"/")
		movesHeader := source.HasHeader != nil && !*source.HasHeader || source.SkipRows != nil || source.SkipLines > 0
		if covers && movesHeader && (source.Sheet == "" || table.Sheet == "" || source.Sheet == table.Sheet) {
			doubt(reading.Fact.Columns)
		}
	}
	return columns
}

// FalseHeaders returns the cells of the first rows that pass for a header, being all text, and
// that the user has said are none. Any reader without has_header=False would make names of them.
func (s Scene) FalseHeaders() []string {
	p := &prompter{task: Task{Scene: s}, pipeline: s.Pipeline}
	ranked, named := newTerms(s.Request).rank(s.Tables)
	var cells []string
	for place, at := range ranked {
		table := s.Tables[at]
		if !table.HasHeaderRow || slices.ContainsFunc(table.Columns, func(c types.Column) bool { return !c.Type.Is(types.String) }) {
			continue
		}
		for i, column := range p.doubtHeader(table, place < named || named == 0) {
			if column.FromData && !table.Columns[i].FromData {
				cells = append(cells, column.Name)
			}
		}
	}
	return cells
}

// readings returns how the pipeline reads its files.
func (p *prompter) readings() []*plan.Scan {
	var scans []*plan.Scan
	if pipeline := p.pipeline; pipeline != nil {
		for _, step := range pipeline.Program.Steps {
			if scan := ScanOf(step); scan != nil {
				scans = append(scans, scan)
			}
		}
	}
	return scans
}

// ScanOf returns what a step reads, or nil if it is not a reader that can run.
func ScanOf(step *check.Step) *plan.Scan {
	var found *plan.Scan
	if node := step.Outputs[0].Node; node != nil && len(step.Inputs) == 0 {
		node.Walk(func(node *plan.Node) {
			if scan, ok := node.Op.(*plan.Scan); ok && scan.Source.Format != plan.Computed {
				found = scan
			}
		})
	}
	return found
}
