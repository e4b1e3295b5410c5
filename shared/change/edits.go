package change

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// SetArguments returns the files with arguments of a step set. One that is
// already given keeps its place, and any other is added by keyword.
func (p *Pipeline) SetArguments(id string, arguments []plan.Remedy) (Files, error) {
	doc, _ := p.read()
	i := slices.IndexFunc(doc.definitions, func(d *definition) bool { return d.isStep && d.id == id })
	if i < 0 {
		return nil, fmt.Errorf("the pipeline has no step with the id %q", id)
	}
	for _, argument := range arguments {
		if err := checkArgument(argument); err != nil {
			return nil, err
		}
		setArgument(doc.definitions[i], argument.Param, argument.Code.String())
	}
	edited, _, err := p.commit(doc)
	if err != nil {
		return nil, err
	}
	return edited.Files(), nil
}

// checkArgument makes sure that an argument's code cannot reach outside its place in the call.
func checkArgument(argument plan.Remedy) error {
	if !syntax.IsIdentifier(argument.Param) {
		return fmt.Errorf("%q cannot name an argument", argument.Param)
	}
	code := argument.Code.String()
	list := "[" + code + "]"
	value, mistakes := syntax.ParseExpr(list)
	if len(mistakes) > 0 {
		return fmt.Errorf("the value for %s does not read: %s", argument.Param, mistakes[0].Message)
	}
	if parsed, ok := value.(*syntax.List); !ok || len(parsed.Items) != 1 || parsed.Items[0].Span().Of(list) != code {
		return fmt.Errorf("the value for %s must be one expression and nothing more", argument.Param)
	}
	return nil
}

func setArgument(d *definition, param, code string) {
	if given := d.chunk(argumentKey(param)); given != nil {
		if given.kind == keywordChunk {
			code = param + "=" + code
		}
		given.pieces = []piece{{text: code}}
		return
	}
	at := slices.IndexFunc(d.chunks, func(c chunk) bool { return c.kind == closingChunk })
	d.chunks = slices.Insert(d.chunks, at, chunk{
		key: argumentKey(param), call: d.chunks[at].call, kind: keywordChunk, pieces: []piece{{text: param + "=" + code}},
	})
	alignArgument(d.chunks, at)
}

// AddReader returns the files with a step added that reads a file, and that step's id.
// It goes above the first step that is no reader, and the result stays as it was.
func (p *Pipeline) AddReader(file, format string, arguments []plan.Remedy) (Files, string, error) {
	if !slices.Contains([]string{plan.CSV, plan.Parquet, plan.Excel, plan.JSON, plan.NDJSON}, format) {
		return nil, "", fmt.Errorf("no step reads the format %q", format)
	}
	doc, _ := p.read()
	written := []string{syntax.Quote(file)}
	for _, argument := range arguments {
		if err := checkArgument(argument); err != nil {
			return nil, "", err
		}
		written = append(written, argument.String())
	}
	code := doc.moduleAlias() + ".read_" + format + "(" + strings.Join(written, ", ") + ")"
	added, name := doc.newStatement(piece{text: code}), nameFor(file)
	added.isStep = true
	added.vars = []*variable{{name: doc.names().claim(name, name), definition: added, isFrame: true}}
	doc.insertAfter(doc.placeForReader(added), added)
	edited, out, err := p.commit(doc)
	if err != nil {
		return nil, "", err
	}
	frame := out.frame(edited.Program, added.vars[0])
	if frame == nil {
		return nil, "", errors.New("the step cannot be added until the mistakes in the code are mended")
	}
	return edited.Files(), edited.Graph.Nodes[frame.Step.Index].ID, nil
}

// moduleAlias returns the name under which the document has Flowfile, and imports it if need be.
func (doc *document) moduleAlias() string {
	for _, d := range doc.definitions {
		if stmt, ok := d.stmt.(*syntax.Import); ok {
			for _, name := range stmt.Names {
				if local, path := graph.Imported(stmt, name); path == module {
					return local
				}
			}
		}
	}
	doc.addImport(usualImport, 0)
	return usualAlias
}

// placeForReader returns the definition after which a new reader goes: the last of the readers that
// open the pipeline. If that is the result, or there is none, the reader goes just below the imports.
func (doc *document) placeForReader(added *definition) *definition {
	opening := doc.lastOpening()
	place, rest := opening, doc.definitions[slices.Index(doc.definitions, opening)+1:]
	for _, d := range rest {
		if d.inline || d.input() != nil || slices.Contains(d.vars, doc.result) {
			break
		}
		if d.isStep {
			place = d
		}
	}
	if place == opening && opening.isImport() && !strings.HasSuffix(opening.after, doc.newline+doc.newline) {
		added.before = doc.newline
		if i := slices.IndexFunc(rest, func(d *definition) bool { return !d.inline }); rest[i].before == doc.newline {
			rest[i].before = ""
		}
	}
	return place
}

// nameFor makes a variable's name from a file's.
func nameFor(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, name := range []string{strings.Join(words, "_"), strings.Join(append([]string{"table"}, words...), "_")} {
		if syntax.IsIdentifier(name) {
			return name
		}
	}
	return "table"
}
