package change

import (
	"maps"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/syntax"
)

// The import that new code may take for granted.
const (
	usualAlias  = "ff"
	module      = "flowfile"
	usualImport = "import " + module + " as " + usualAlias
)

// imports gives the dotted path behind each name that the document imports.
func (doc *document) imports() map[string]string {
	paths := map[string]string{}
	for _, d := range doc.definitions {
		maps.Copy(paths, importsOf(d))
	}
	return paths
}

// addImports adds what the document lacks of a reply's imports, and the usual one if new code needs it.
// Flowfile's names are added only if they are used. Any other is always added, for the checker to judge.
func (doc *document) addImports(wanted []*definition) {
	have, used := doc.imports(), map[string]bool{"*": true}
	for _, d := range doc.definitions {
		for _, c := range d.chunks {
			for _, name := range c.free {
				used[name.Name] = used[name.Name] || d.replyLine > 0
			}
		}
	}
	for _, d := range wanted {
		stmt := d.stmt.(*syntax.Import)
		missing := slices.DeleteFunc(slices.Clone(stmt.Names), func(name syntax.ImportName) bool {
			local, path := graph.Imported(stmt, name)
			if root, _, _ := strings.Cut(path, "."); have[local] == path || root == module && !used[local] {
				return true
			}
			have[local] = path
			return false
		})
		if len(missing) > 0 {
			doc.addImport(importCode(stmt, missing), d.replyLine)
		}
	}
	if used[usualAlias] && have[usualAlias] == "" {
		doc.addImport(usualImport, 0)
	}
}

// addImport puts an import after those that open the file.
func (doc *document) addImport(code string, replyLine int) {
	added := doc.newStatement(piece{text: code, replyLine: replyLine})
	file, _ := syntax.Parse(code)
	added.stmt, added.replyLine = file.Stmts[0], replyLine
	anchor := doc.lastOpening()
	if anchor.isImport() {
		// The blank line under an import that was itself just added moves down.
		if strings.HasSuffix(anchor.after, doc.newline+doc.newline) {
			added.after, anchor.after = anchor.after, doc.newline
		}
	} else {
		added.after += doc.newline
	}
	doc.insertAfter(anchor, added)
}

// lastOpening returns the last of the comments, docstring and imports that a file starts with.
func (doc *document) lastOpening() *definition {
	last := doc.definitions[0]
	for _, d := range doc.definitions[1:] {
		if _, literal := d.expr.(*syntax.Literal); !d.isImport() && (!literal || d.vars != nil) {
			break
		}
		last = d
	}
	return last
}

// importsOf gives the dotted path behind each name that a definition imports.
func importsOf(d *definition) map[string]string {
	stmt, ok := d.stmt.(*syntax.Import)
	if !ok {
		return nil
	}
	paths := map[string]string{}
	for _, name := range stmt.Names {
		local, path := graph.Imported(stmt, name)
		paths[local] = path
	}
	return paths
}

// importUsual imports the names, such as ff and date, that code calls on and that neither it nor the document defines.
func (doc *document) importUsual(code string) {
	var called []string
	defined, tokens := map[string]bool{}, syntax.Tokens(code)
	for i, token := range tokens {
		if token.Kind != syntax.NameToken || check.UsualImport(token.Text) == "" || i > 0 && tokens[i-1].Text == "." {
			continue
		}
		if i+1 < len(tokens) && (tokens[i+1].Text == "." || tokens[i+1].Text == "(") {
			called = append(called, token.Text)
		} else if i > 0 && tokens[i-1].Kind == syntax.KeywordToken {
			defined[token.Text] = true // by `import` or `as`
		}
	}
	for _, d := range doc.definitions {
		for _, v := range d.vars {
			defined[v.name] = true
		}
	}
	imported := doc.imports()
	for _, name := range called {
		if !defined[name] && imported[name] == "" {
			doc.addImport(check.UsualImport(name), 0)
			defined[name] = true
		}
	}
}

// moduleAlias returns the name under which the document has Flowfile, and imports it if need be.
func (doc *document) moduleAlias() string {
	paths := doc.imports()
	for _, local := range slices.Sorted(maps.Keys(paths)) {
		if paths[local] == module {
			return local
		}
	}
	doc.addImport(usualImport, 0)
	return usualAlias
}
