package flowassist

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
	"headrace/shared/syntax"
	"headrace/shared/yamltext"
)

// source is something that an expression may read.
type source struct {
	expression string
	// name is what a parameter for it would be called, and about what it is.
	name, about string
	// shape is nil if it is not known. The code of makers then tells it.
	shape  *agent.Shape
	makers []*openflow.Step
	// format is that of an input, such as resource-s3.
	format string
	// isResult is set for a step's whole result.
	isResult bool
}

// mostResults bounds the steps whose results are read for their shapes.
const mostResults = 30

// sourcesOf returns what a form's expressions may read, the nearest first.
func (s *Spot) sourcesOf(form flowedit.FlowForm) (sources []source) {
	for i, readable := range form.Readable {
		one := source{expression: readable.Expression, about: readable.Title, name: readable.Step, isResult: readable.Step != ""}
		switch step, loop := s.flow.Step(readable.Step), s.flow.Step(readable.Loop); {
		case readable.Step != "" && step != nil && i < mostResults:
			one = s.resultOf(step, one.expression)
		case readable.Loop != "" && loop != nil && loop.Iterator != nil:
			one = s.itemOf(loop, one.expression)
		case readable.Input != "":
			schema := s.flow.Root.Get("schema", "properties", readable.Input)
			one.name, one.shape, one.format = readable.Input, shapeOfSchema(schema), schema.Get("format").Scalar()
		}
		sources = append(sources, one)
	}
	return sources
}

func (s *Spot) resultOf(step *openflow.Step, expression string) source {
	result := source{expression: expression, name: step.ID, isResult: true, about: cmp.Or(step.Summary, instructionsOf(step.Node), step.Path, step.Name)}
	if result.shape = s.shapeOf(step); result.shape == nil {
		result.makers = lastSteps(step)
	}
	if how := howItEnds(step.Type); how != "" {
		result.about = strings.TrimPrefix(result.about+"; "+how, "; ")
	}
	return result
}

// howItEnds says what a type of step gives, where no code of its own tells.
func howItEnds(kind openflow.StepType) string {
	switch kind {
	case openflow.ForLoop, openflow.WhileLoop, openflow.BranchAll:
		return "a list of what each round or branch ends with"
	case openflow.BranchOne:
		return "what the chosen branch ends with"
	case openflow.Pipeline:
		return "a list of rows, as objects"
	case openflow.Agent:
		return "its answer is in .output"
	case openflow.Identity:
		return "the result before it"
	default:
		return ""
	}
}

// lastSteps returns those whose results make up a step's.
func lastSteps(step *openflow.Step) (last []*openflow.Step) {
	if len(step.Bodies()) == 0 || step.Type == openflow.Agent {
		return []*openflow.Step{step}
	}
	for _, body := range step.Bodies() {
		if len(body) > 0 {
			last = append(last, lastSteps(body[len(body)-1])...)
		}
	}
	return last
}

func (s *Spot) itemOf(loop *openflow.Step, expression string) source {
	item := source{expression: expression, name: "item", about: "the item of the loop " + loop.ID}
	if _, item.shape = s.host.Shapes(loop, s.known); loop.Iterator.Expr == nil {
		return item
	}
	list := strings.TrimSpace(loop.Iterator.Expr.Code)
	item.about = "one item of " + list
	form, _ := s.checked.Form(loop.ID, s.facts) // an outer step has one
	for _, outer := range s.sourcesOf(form) {
		for _, rest := range outer.usesIn(list) {
			item.makers = append(item.makers, outer.makers...)
			if shape, unread := follow(outer.shape, rest); list == outer.expression+rest && unread == "" && isOnly(shape, "array") {
				item.shape = cmp.Or(item.shape, knownShape(shape.Items))
			}
		}
	}
	if item.shape != nil {
		item.makers = nil
	}
	return item
}

// usesIn returns what follows each reading of the source in an expression.
func (one source) usesIn(expression string) (rests []string) {
	for _, at := range regexp.MustCompile(`(?:^|[^\w.$])(`+regexp.QuoteMeta(one.expression)+`)(?:$|[^\w$])`).FindAllStringSubmatchIndex(expression, -1) {
		rests = append(rests, expression[at[3]:])
	}
	return rests
}

// follow reads the members that a text starts with, as in `.a.b`, as far as the shape has them.
func follow(shape *agent.Shape, text string) (reached *agent.Shape, rest string) {
	for name, after := firstMember(text); shape != nil && shape.Fields[name] != nil && name != ""; name, after = firstMember(text) {
		shape, text = shape.Fields[name], after
	}
	return shape, text
}

func firstMember(text string) (name, rest string) {
	match := regexp.MustCompile(`^\??\.([\w$]+)`).FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	return match[1], text[len(match[0]):]
}

func knownShape(shape *agent.Shape) *agent.Shape {
	if shape == nil || len(shape.Types) == 0 || shape.Types[0] == "null" {
		return nil
	}
	return shape
}

func isOnly(shape *agent.Shape, kind string) bool {
	return shape != nil && slices.Equal(slices.DeleteFunc(slices.Clone(shape.Types), func(t string) bool { return t == "null" }), []string{kind})
}

const deepestMember = 3

// levels returns the source itself, then its members, then theirs.
func (one source) levels() (levels [][]source) {
	for level := []source{one}; len(level) > 0 && len(levels) <= deepestMember; {
		levels = append(levels, level)
		level = nil
		for _, parent := range levels[len(levels)-1] {
			if parent.shape == nil {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(parent.shape.Fields)) {
				level = append(level, source{expression: member(parent.expression, name), name: name, shape: parent.shape.Fields[name]})
			}
		}
	}
	return levels
}

func member(object, name string) string {
	if syntax.IsIdentifier(name) {
		return object + "." + name
	}
	return object + "[" + yamltext.Text(name).JSON() + "]"
}

// shapeOfSchema returns nil for a JSON Schema that allows anything.
func shapeOfSchema(schema *openflow.Node) *agent.Shape {
	kind := strings.Replace(schema.Get("type").Scalar(), "integer", "number", 1)
	if kind == "" {
		return nil
	}
	anything := &agent.Shape{Types: []string{"any"}}
	shape := &agent.Shape{Types: []string{kind}, Fields: map[string]*agent.Shape{}}
	switch properties := schema.Get("properties"); {
	case kind == "array":
		shape.Items = cmp.Or(shapeOfSchema(schema.Get("items")), anything)
	case kind == "object" && (properties.IsNull() || len(properties.Entries) == 0):
		shape.Others = anything
	case kind == "object":
		for _, entry := range properties.Entries {
			shape.Fields[entry.Key.Text] = cmp.Or(shapeOfSchema(entry.Value), anything)
		}
	}
	return shape
}

// fits is true unless both are known and are of different types.
func fits(given, wanted *agent.Shape) bool {
	if given = knownShape(given); given == nil || wanted == nil || given.Types[0] == "any" || wanted.Types[0] == "any" {
		return true
	}
	return slices.Contains(given.Types, wanted.Types[0]) && (wanted.Items == nil || fits(given.Items, wanted.Items))
}
