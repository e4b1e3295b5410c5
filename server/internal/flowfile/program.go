package flowfile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"headrace/server/internal/pycode"
	"headrace/shared/change"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

const (
	longestLine  = 100
	longestChain = 8
	// A description of up to this many words names its variable.
	nameWords = 4
)

// madeCaption matches the descriptions that Flowfile writes by itself, which make poor names.
var madeCaption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Sort by|By|Pivot|Sample|First) |join on|[^\pL\pN '&-]`)
})

// program is the pipeline's text, as it grows.
type program struct {
	*flow
	checked
	host    Host
	imports map[string]bool
	body    strings.Builder
	// chain is the statement that has not ended yet.
	chain     []*step
	group     string
	variables map[port]string
	// subjects are what each node's rows are about, such as "orders".
	subjects map[*node]string
	taken    map[string]bool
	params   map[string]parameter
	// origins are the paths that the flow was saved with, by those that the code has.
	origins map[string]string
	// anchors are the nodes by the offset in body at which their main call ends.
	anchors  map[int]*node
	assigned string // the last variable
	notes    []ImportNote
}

func newProgram(f *flow, host Host) *program {
	p := &program{
		flow: f, host: host, imports: map[string]bool{"import flowfile as ff": true},
		variables: map[port]string{}, subjects: map[*node]string{}, taken: map[string]bool{}, params: map[string]parameter{}, anchors: map[int]*node{},
		origins: map[string]string{},
	}
	for name := range strings.FieldsSeq("ff pl cs clock datetime result print len range list tuple set dict zip sorted min max sum round abs str int float bool") {
		p.taken[name] = true
	}
	p.declareParameters()
	p.checked = checked{declarations: p.body.String(), facts: plan.Facts{}}
	return p
}

// claim returns a free variable name like the wanted one.
func (p *program) claim(wanted string) string {
	stem := cmp.Or(change.Identifier(wanted, "data"), "data")
	name := stem
	for n := 2; p.taken[name]; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	p.taken[name] = true
	return name
}

func (p *program) variable(from port) string {
	return cmp.Or(p.variables[from], p.variables[port{from.node, anyPort}], "...")
}

// anyPort stands for all the ports of a node that has one result.
const anyPort = -1

// add converts a node. If it is continued, the next one goes on in the same statement.
func (p *program) add(n *node, continued bool) {
	s := p.convert(n)
	if p.notes = append(p.notes, s.notes...); len(n.inputs) > 0 {
		p.subjects[n] = p.subjects[n.inputs[0].node]
	}
	if p.subjects[n] == "" {
		p.subjects[n] = cmp.Or(n.reference, s.name, kindOf(n.kind).result)
	}
	if caption := n.description; len(s.calls) > 0 && (caption != "" || s.unfinished) {
		if s.unfinished {
			caption = "Not converted: " + n.kind + pycode.If(caption != "", ". "+caption)
		}
		s.calls[s.main].arguments = append(s.calls[s.main].arguments, pycode.Named("description", syntax.Quote(caption)))
	}
	if p.chain = append(p.chain, s); !continued || len(p.chain) == longestChain {
		p.endStatement()
	}
}

// expression returns the code of the open statement, up to what s has so far.
func (p *program) expression(s *step) string {
	code, _ := write(append(slices.Clip(p.chain), s), "")
	return code
}

// write joins steps after a start such as `x = `, and says where the main call of each ends.
func write(chain []*step, start string) (code string, anchors map[int]*node) {
	var calls []string
	mains := map[int]*node{}
	for _, s := range chain {
		for i, c := range s.calls {
			if i == s.main {
				mains[len(calls)] = s.node
			}
			calls = append(calls, c.String())
		}
	}
	code, anchors = start+chain[0].base, map[int]*node{}
	line := code + strings.Join(calls, "")
	stacked := len(calls) > 1 && (len(line) > longestLine || strings.Contains(line, "\n")) ||
		len(calls) == 1 && len(line) > longestLine && !strings.Contains(line, "\n") && chain[0].base != "ff"
	if stacked {
		code = start + "(\n" + pycode.Indent + chain[0].base
	}
	for i, c := range calls {
		switch {
		case stacked && i == 0 && chain[0].base == "ff":
			c = strings.TrimPrefix(pycode.Indented(c), pycode.Indent)
		case stacked:
			c = "\n" + pycode.Indented(c)
		}
		if code += c; mains[i] != nil {
			anchors[len(code)] = mains[i]
		}
	}
	return code + pycode.If(stacked, "\n)"), anchors
}

func (p *program) endStatement() {
	chain, last := p.chain, p.chain[len(p.chain)-1]
	p.chain = nil
	var comments, before string
	for _, s := range chain {
		if before += s.before; len(s.calls) == 0 && s.before == "" {
			comments += pycode.Comment(pycode.If(s.description != "", s.input(0)+": "+s.description))
		}
		for _, note := range s.notes {
			comments += pycode.Comment("Flowfile " + note.String())
		}
	}
	if last.group != p.group {
		p.group, comments = last.group, pycode.If(last.group != "", "\n"+pycode.Comment("--- "+last.group+" ---"))+comments
	}
	start := ""
	hasCalls := slices.ContainsFunc(chain, func(s *step) bool { return len(s.calls) > 0 })
	if last.writes() || !hasCalls && before == "" {
		p.variables[port{last.node, anyPort}] = chain[0].input(0)
	} else {
		start = strings.Join(p.nameResults(chain), ", ") + " = "
	}
	code, anchors := write(chain, start)
	if code += "\n"; start == "" && !hasCalls {
		code = ""
	}
	spaced := strings.Count(comments+before+code, "\n") > 1
	if text := p.body.String(); spaced && text != "" && !strings.HasSuffix(text, "\n\n") {
		p.body.WriteString("\n")
	}
	p.body.WriteString(strings.TrimPrefix(comments, "\n") + before)
	for end, n := range anchors {
		p.anchors[p.body.Len()+end] = n
	}
	p.body.WriteString(code + pycode.If(spaced, "\n"))
}

// nameResults picks the variables of a statement: by the author's own words, or else by the step that says most.
func (p *program) nameResults(chain []*step) []string {
	last := chain[len(chain)-1]
	subject, kind := p.subjects[last.node], kindOf(last.kind)
	ending := kindOf(chain[0].kind).result
	if kindOf(chain[0].kind).role != combines {
		ending = kind.result
	}
	for _, s := range chain {
		ending = cmp.Or(s.name, ending)
	}
	stem := snake(subject + " " + ending)
	if words := len(strings.Fields(last.description)); words > 0 && words <= nameWords && !madeCaption().MatchString(last.description) && last.ports == nil && len(last.inputs) > 0 {
		stem = cmp.Or(snake(last.description), stem)
	} else if len(last.inputs) == 0 {
		stem = snake(subject)
	}
	if last.ports == nil {
		p.assigned = p.claim(cmp.Or(last.reference, stem))
		p.variables[port{last.node, anyPort}] = p.assigned
		return []string{p.assigned}
	}
	names := make([]string, len(last.ports))
	for i, ending := range last.ports {
		names[i] = p.claim(snake(cmp.Or(last.reference, subject) + " " + ending))
		p.variables[port{last.node, i}], p.assigned = names[i], names[i]
	}
	return names
}

func (s *step) writes() bool {
	return len(s.calls) > 0 && strings.HasPrefix(s.calls[0].method, "write_")
}

func snake(words string) string { return change.Identifier(strings.ToLower(words)+".", "data") }

func (p *program) header() string {
	return pycode.Comment(p.name+"\n"+p.description) + p.importLines() + "\n"
}

func (p *program) importLines() string {
	return strings.Join(slices.Sorted(maps.Keys(p.imports)), "\n") + "\n"
}

// result returns the variable of the flow's last end, or of the last that was made to be looked at.
func (p *program) result() (name string) {
	shown := false
	for _, n := range p.nodes {
		shows := slices.Contains([]string{"explore_data", "flow_output", "api_response"}, n.kind)
		if variable := p.variable(port{node: n}); n.readers == 0 && variable != "..." && (shows || !shown) {
			name, shown = variable, shows
		}
	}
	return name
}

func (p *program) files() change.Files {
	text := strings.TrimRight(p.header()+p.body.String(), "\n") + "\n"
	if result := p.result(); result != "" && result != p.assigned {
		text += "result = " + result + "\n"
	}
	return placed(text, len(p.header()), p.anchors)
}
