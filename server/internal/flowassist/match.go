package flowassist

import (
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
)

// Matcher returns what finds the expression for a step's parameter by name and type, in a workflow that has not run.
func Matcher(files change.Files, facts openflow.Facts) func(step string, p openflow.Parameter) (expression string, found bool) {
	s := &Spot{facts: facts, checked: flowedit.Check(files, facts), host: Host{
		Shapes: func(*openflow.Step, string) (result, item *agent.Shape) { return nil, nil },
		Rows:   func(*openflow.Step) *agent.Shape { return nil },
	}}
	s.flow, _ = openflow.Parse(files)
	return func(step string, p openflow.Parameter) (string, bool) {
		if s.checked.Workflow == nil {
			return "", false
		}
		form, _ := s.checked.Form(step, facts) // without one it has nothing to read
		s.sources = s.sourcesOf(form)
		return s.match(p)
	}
}

// match finds the nearest source that has a parameter's name and type, or else the one resource of its type.
func (s *Spot) match(p openflow.Parameter) (expression string, found bool) {
	format, wanted := p.Schema.Get("format").Scalar(), shapeOfSchema(p.Schema)
	var levels [][]source
	if strings.HasPrefix(format, "resource-") {
		typed := slices.DeleteFunc(slices.Clone(s.sources), func(one source) bool { return one.format != format })
		if len(typed) == 1 && p.Required {
			return typed[0].expression, true
		}
		levels = append(levels, typed, slices.DeleteFunc(slices.Clone(s.sources), func(one source) bool { return one.format != "" }))
	} else {
		levels = s.nearestFirst()
	}
	for _, level := range levels {
		alike := slices.DeleteFunc(level, func(one source) bool { return plainName(one.name) != plainName(p.Name) || !fits(one.shape, wanted) })
		if len(alike) == 1 {
			return alike[0].expression, true
		} else if len(alike) > 1 {
			break
		}
	}
	return "", false
}

// nearestFirst leaves the steps' own ids to the last, since a parameter may be called a or b by chance.
func (s *Spot) nearestFirst() (levels [][]source) {
	var byID [][]source
	for _, one := range s.sources {
		own := one.levels()
		if one.isResult {
			byID, own = append(byID, own[0]), own[1:]
		}
		levels = append(levels, own...)
	}
	return append(levels, byID...)
}

// plainName makes userId, user_id and "User ID" one.
func plainName(name string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name))
}
