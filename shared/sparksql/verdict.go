package sparksql

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// The codes of a verdict's problems.
const (
	Refused      = "not-on-spark"
	OnePartition = "one-partition"
)

// Verdict returns an error for each thing in a program that Spark is not known to do as Polars does,
// and a warning for each step that takes all of its rows to one partition.
func Verdict(program *check.Program) []plan.Problem {
	var problems []plan.Problem
	refuse := func(span diag.Span, r *Refusal) {
		if !slices.ContainsFunc(problems, func(p plan.Problem) bool { return p.Span == span }) {
			problems = append(problems, r.problem(nameAt(program, span), span))
		}
	}
	for _, use := range program.Operations {
		if !Tested(use.Op) {
			refuse(use.Span, &Refusal{})
		}
	}
	steps := map[*plan.Node]*check.Step{}
	for _, step := range program.Steps {
		for _, node := range newNodes(step, steps) {
			for _, r := range refusalsOf(node) {
				refuse(cmp.Or(r.span, nameOf(program, step)), r)
			}
			if overwritesSource(node, program) {
				refuse(nameOf(program, step), &Refusal{lacks: diag.Textf("a way to replace what it is reading"), instead: "write somewhere else"})
			}
		}
	}
	return append(problems, gatherings(program, steps)...)
}

// newNodes returns those that a step adds to the plan, and notes them as its own.
func newNodes(step *check.Step, steps map[*plan.Node]*check.Step) (nodes []*plan.Node) {
	var visit func(*plan.Node)
	visit = func(node *plan.Node) {
		if node != nil && steps[node] == nil {
			steps[node], nodes = step, append(nodes, node)
			for _, input := range node.Inputs {
				visit(input)
			}
		}
	}
	for _, frame := range step.Outputs {
		visit(frame.Node)
	}
	return nodes
}

// nameOf returns where a step's operation is named.
func nameOf(program *check.Program, step *check.Step) diag.Span {
	for _, use := range program.Operations {
		if use.Op == step.Calls[0].Op && step.Span.Contains(use.Span) {
			return use.Span
		}
	}
	return step.Span
}

func nameAt(program *check.Program, span diag.Span) string {
	for _, use := range program.Operations {
		if use.Span == span {
			return use.Title()
		}
	}
	if written := span.Of(program.File.Text); len(written) <= len("**") { // an operator
		return written
	}
	return "this expression"
}

// overwritesSource is true of a writer that would delete a source before Spark has read it.
func overwritesSource(node *plan.Node, program *check.Program) bool {
	write, ok := node.Op.(*plan.Write)
	return ok && write.Target.WriteMode != "append" && slices.ContainsFunc(program.Used, func(need plan.Need) bool {
		if need.Source == nil || (need.Source.Format == plan.Catalog) != (write.Target.Format == plan.Catalog) {
			return false
		}
		return strings.HasPrefix(path.Clean(need.Source.Path)+"/", path.Clean(write.Target.Path)+"/")
	})
}

// gatherings compiles what a run would, since whether an order is needed depends on the steps that follow.
func gatherings(program *check.Program, steps map[*plan.Node]*check.Step) (problems []plan.Problem) {
	warned := map[*check.Step]bool{nil: true}
	warn := func(node *plan.Node) {
		if step := steps[node]; !warned[step] {
			warned[step] = true
			problems = append(problems, plan.Problem{
				Code: OnePartition, Severity: diag.Warning, Span: nameOf(program, step),
				Message: diag.Textf("%s needs all rows in one order or one window, so Spark runs it on one partition", step.Op),
				Hint:    diag.Textf("that is slow on a large table; work within groups, as with .over(...), or aggregate first"),
			})
		}
	}
	for _, write := range program.Writes() {
		_, _ = compile(write, writeOptions(write.Op.(*plan.Write).Target), warn) // what it refuses has been reported
	}
	if result := program.Result; result != nil && result.Node != nil {
		_, _ = compile(result.Node, sqlgen.Options{}, warn)
	}
	return problems
}
