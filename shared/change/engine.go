package change

import (
	"strings"

	"headrace/shared/check"
	"headrace/shared/syntax"
)

// SetEngine returns the files with the pipeline on the cluster that a resource names, or for "" on the host's own machine.
func (p *Pipeline) SetEngine(resource string) Files {
	text, named := p.Text, p.Program.EngineSpan
	switch {
	case named.End > 0 && resource != "":
		text = text[:named.Start] + syntax.Quote(resource) + text[named.End:]
	case named.End > 0:
		for _, stmt := range p.Program.File.Stmts {
			if span := stmt.Span(); span.Contains(named) {
				text = text[:span.Start] + strings.TrimLeft(text[span.End:], " ;\r\n")
			}
		}
	case resource != "":
		at, line := 0, check.EngineName+" = "+syntax.Quote(resource)+"\n"
		for _, stmt := range p.Program.File.Stmts {
			if _, isImport := stmt.(*syntax.Import); !isImport {
				break
			}
			at = stmt.Span().End
		}
		if at > 0 { // below the imports, after an empty line
			rest, _, _ := strings.Cut(text[at:], "\n")
			at, line = at+len(rest), "\n\n"+strings.TrimSuffix(line, "\n")
		}
		text = text[:at] + line + text[at:]
	}
	return p.Edited(Files{CodeFile: text}).Files()
}
