package script

import (
	"encoding/json"
	"slices"
)

// tsModule holds the top-level declarations that a signature may refer to.
type tsModule struct {
	types, values map[string]tokens
	enums         map[string][]param
	// bases holds what each interface extends.
	bases map[string][]tokens
	// exported maps each exported name to the local one.
	exported map[string]string
	// open holds the named types being read, which must not be entered again.
	open []string
	// budget bounds the work on declarations that refer to each other many times over.
	budget int
}

// typeScriptEntries returns the parameters of those entries that code exports, and why those of main cannot be bound.
func typeScriptEntries(code string) (map[string][]param, []fault) {
	m := &tsModule{
		types: map[string]tokens{}, values: map[string]tokens{}, enums: map[string][]param{},
		bases: map[string][]tokens{}, exported: map[string]string{}, budget: 10_000,
	}
	top, _ := scanTypeScript(code, 0, 0)
	for i := range top {
		m.declare(top, i)
	}
	entries, problem := map[string][]param{}, ""
	for _, entry := range []string{Main, Preprocessor} {
		local, ok := m.exported[entry]
		if !ok {
			continue
		}
		list, isFunction := m.parameters(m.values[local])
		switch entries[entry] = m.members(list.split(",")); {
		case entry != Main:
		case !isFunction:
			problem = "the parameters of main are not in this text: write export async function main(…), and call the other function from it"
		case slices.ContainsFunc(entries[entry], func(each param) bool { return each.Name == "" }):
			problem = "arguments are given by name, so each parameter of main needs one: write main(a, b), not main({ a, b })"
		}
	}
	if problem == "" {
		return entries, nil
	}
	return entries, []fault{faultAt(code, pattern(`\bmain\b|$`)().FindStringIndex(code)[0], "%s", problem)}
}

// declare notes the declaration whose keyword is at top[i], if there is one.
func (m *tsModule) declare(top tokens, i int) {
	name, rest := top.at(i+1), top[min(i+2, len(top)):]
	var declared []string
	switch top.at(i) {
	case "export":
		if name == "{" {
			for _, item := range top[i+1].inner.split(",") {
				m.exported[item.at(len(item)-1)] = item.at(0)
			}
		}
	case "default":
		if name == Main {
			declared = []string{Main}
		}
	case "function":
		if name == "*" {
			name = rest.at(0)
		}
		m.values[name], declared = top[i:], []string{name}
	case "const", "let", "var":
		for _, each := range top[i+1:].statement().split(",") {
			_, m.values[each.at(0)], _ = each.cut("=")
			declared = append(declared, each.at(0))
		}
	case "type":
		if rest.at(0) == "=" {
			m.types[name] = rest.statement()[1:]
		}
	case "interface":
		if open := slices.IndexFunc(rest, func(t token) bool { return t.text == "{" }); open >= 0 {
			_, bases, _ := rest[:open].cut("extends")
			m.types[name], m.bases[name] = rest[open:open+1], bases.split(",")
		}
	case "enum":
		if rest.at(0) == "{" {
			m.enums[name] = enumMembers(rest[0].inner)
		}
	}
	for top.at(i-1) == "async" || top.at(i-1) == "default" && name == Main {
		i--
	}
	for _, name := range declared {
		if top.at(i-1) == "export" {
			m.exported[name] = name
		}
	}
}

// parameters returns those of the function that value gives. A call is taken to wrap the first function among its arguments.
func (m *tsModule) parameters(value tokens) (list tokens, isFunction bool) {
	if m.budget--; m.budget < 0 || len(value) == 0 {
		return nil, false
	}
	if value.at(0) == "async" && len(value) > 1 {
		value = value[1:]
	}
	head, rest, hasBrackets := value.cut("(")
	switch {
	case value.at(1) == "=>" && value.at(0) != "(":
		return value[:1], true
	case len(value) == 1 && !hasBrackets, value.at(1) == "as" && value.at(0) != "(":
		return m.parameters(m.values[value.at(0)])
	case !hasBrackets:
		return nil, false
	}
	brackets := value[len(head)].inner
	if value.at(0) == "function" || rest.at(0) == "=>" || rest.at(0) == ":" {
		if _, variables, _ := head.cut("<"); len(variables) > 0 {
			for _, variable := range variables.split(",") {
				m.types[variable.at(0)] = tokens{{text: "any"}}
			}
		}
		return brackets, true
	}
	for _, argument := range brackets.split(",") {
		if list, isFunction = m.parameters(argument); isFunction {
			break
		}
	}
	return list, isFunction
}

// statement returns the tokens up to a semicolon, or to a line that does not go on with the one before.
func (t tokens) statement() tokens {
	joins := []string{"|", "&", "=", ":", ",", "<", ">", "?", ".", "=>", "+"}
	for i, each := range t {
		continues := slices.Contains(joins, each.text) || slices.Contains(joins, t.at(i-1)) && t.at(i-1) != ">"
		if each.text == ";" || i > 0 && each.first && !continues {
			return t[:i]
		}
	}
	return t
}

func enumMembers(body tokens) (members []param) {
	next := 0
	for _, member := range body.split(",") {
		_, value, _ := member.cut("=")
		encoded := value.literal()
		if encoded == nil {
			encoded, _ = json.Marshal(next)
		}
		_ = json.Unmarshal(encoded, &next) // unless it is text
		members, next = append(members, param{Name: member.at(0), Default: encoded}), next+1
	}
	return members
}
