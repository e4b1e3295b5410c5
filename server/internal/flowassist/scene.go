package flowassist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// shownMakers is of how many steps the code is shown, for want of their results.
const shownMakers = 3

// scene tells a model what the spot's expressions may read.
func (s *Spot) scene() []agent.Excerpt {
	var lines []string
	var makers []*openflow.Step
	for _, one := range s.sources {
		lines = append(lines, one.String())
		for _, maker := range one.makers {
			if _, code := s.codeOf(maker); code != "" && len(makers) < shownMakers && !slices.Contains(makers, maker) {
				makers = append(makers, maker)
			}
		}
	}
	excerpts := []agent.Excerpt{{Title: "Expressions here may read, the nearest first", Text: cmp.Or(strings.Join(lines, "\n"), "(nothing yet)")}}
	for _, maker := range makers {
		language, code := s.codeOf(maker)
		excerpts = append(excerpts, agent.Excerpt{Title: fmt.Sprintf("Step %s has not run. Infer its result from its code (%s)", maker.ID, language), Text: code})
	}
	return excerpts
}

func (one source) String() string {
	line := one.expression
	if resource, isResource := strings.CutPrefix(one.format, "resource-"); isResource {
		line += ": a " + resource + " resource"
	} else if one.shape != nil {
		line += ": " + one.shape.String()
	}
	if one.about != "" {
		line += "  // " + strings.Join(strings.Fields(one.about), " ")
	}
	return line
}

// aftermath tells what later steps expect of this one, so that its result suits them.
func (s *Spot) aftermath() []agent.Excerpt {
	var lines []string
	own, passed := source{expression: member("results", s.step.ID)}, false
	for step := range s.flow.All() {
		if wish := instructionsOf(step.Node); passed && wish != "" {
			lines = append(lines, step.ID+" is to: "+strings.Join(strings.Fields(wish), " "))
		}
		for _, expression := range step.Expressions() {
			if own.usesIn(expression.Code) != nil {
				lines = append(lines, step.ID+" reads: "+expression.Code)
			}
		}
		passed = passed || step == s.step
	}
	if lines == nil {
		return nil
	}
	return []agent.Excerpt{{Title: "Later steps, which are not yours to write", Text: strings.Join(lines, "\n")}}
}

// Results tells a model the shapes of what a workflow's steps last gave. It returns nothing if none has run.
func Results(host Host, files change.Files, request string) []agent.Excerpt {
	s := &Spot{host: host, request: request}
	s.flow, _ = openflow.Parse(files)
	var lines []string
	s.known = s.vocabulary()
	for step := range s.flow.All() {
		if len(lines) == mostResults {
			break
		}
		if shape := s.shapeOf(step); shape != nil {
			lines = append(lines, source{expression: member("results", step.ID), shape: shape}.String())
		}
	}
	if lines == nil {
		return nil
	}
	return []agent.Excerpt{{Title: "The shapes of the latest results", Text: strings.Join(lines, "\n"), Cut: agent.KeepRelevant}}
}
