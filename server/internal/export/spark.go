package export

import (
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

// sparkSQL writes the settings that the queries need, a statement for each writer, and the result's query unless a writer saves that.
func sparkSQL(p Pipeline) (string, error) {
	var refusal RefusalError
	var out strings.Builder
	for _, problem := range sparksql.Verdict(p.Program) {
		if problem.Severity == diag.Error {
			refusal.Add(problem.Span, "%s", problem.Message)
		} else {
			line, _ := diag.Position(p.File.Text, problem.Span.Start)
			out.WriteString(diag.Textf("-- Line %s: %s.\n", line, problem.Message).String())
		}
	}
	if refusal == nil && p.Result.Node == nil {
		refusal.Add(p.Result.Step.Span, "the columns of %s are not known", p.Result.Step.Op)
	}
	if refusal != nil {
		return "", refusal
	}
	for _, setting := range sparksql.Settings {
		out.WriteString("SET " + setting.Name + " = " + setting.Value + ";\n")
	}
	saved := false
	for _, write := range p.Writes() {
		sink, err := sparksql.SinkOf(write)
		if err != nil {
			return "", err
		}
		saved = saved || write == p.Result.Node || write.Inputs[0] == p.Result.Node
		for _, statement := range sink.Statements(write.Op.(*plan.Write).Target) {
			out.WriteString("\n" + statement + ";\n")
		}
	}
	if saved {
		return out.String(), nil
	}
	query, err := sparksql.Select(p.Result.Node)
	return out.String() + "\n" + query + ";\n", err
}
