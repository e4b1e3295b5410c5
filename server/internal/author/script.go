package author

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/yamltext"
)

// codeGuides serve scripts and a workflow's inline steps alike.
func codeGuides() []Guide {
	return []Guide{
		guide("client", `s3|bucket|storage|file|state|remember|poll|(last|previous|earlier|between|across) (run|time|call)|variable|secret|wmill|windmill|progress`),
		guide("connections", `resource|connection|database|postgres|postgresql|mysql|api|graphql|credential|token`),
		guide("sql", `sql|query|postgres|postgresql|mysql|mariadb|mssql|bigquery|snowflake|sqlite|duckdb`),
		guide("go", `(in|a|an|using|with) go|golang|go (script|step|function|program)`),
		guide("php", `php`),
		guide("bash", `bash|shell`),
		guide("graphql", `graphql`),
	}
}

func scriptCraft(host Host) Craft {
	return Craft{
		Kind:   workspace.ScriptKind,
		Guides: append([]Guide{guide("script", `script|function|python|typescript|javascript|golang|php|bash|sql|graphql`)}, codeGuides()...),
		Text: func(item Item, _ string) (Shown, error) {
			source := jobs.ScriptOf(item.Path, item.Files)
			return Shown{Text: source.Code, About: "(" + cmp.Or(source.Language, "no code yet") + ")", Topics: codeTopics(source.Language, source.Code)}, nil
		},
		Build: func(ctx context.Context, item Item, text Writing) (Proposal, error) {
			return buildScript(ctx, host.Runner.Scripts(), item, text)
		},
		Code: func(files change.Files) []string { return []string{jobs.ScriptOf("", files).Code} },
	}
}

// languageNamed also takes a language's title or extension, which is what models tend to write.
func languageNamed(name string) (script.Language, bool) {
	name = strings.ToLower(name)
	name = cmp.Or(map[string]string{"javascript": "ts", "js": "ts", "golang": "go", "shell": "sh", "postgres": "pg.sql"}[name], name)
	for _, language := range script.Languages {
		if name == language.Extension || strings.EqualFold(name, language.Title) {
			return language, true
		}
	}
	return script.LanguageNamed(name)
}

// languageTopic returns the topic of a language's guide, and any other name as it is.
func languageTopic(name string) string {
	switch language, known := languageNamed(name); {
	case !known:
		return name
	case language.Name == script.TypeScript || language.Name == script.Python:
		return "script"
	case strings.HasSuffix(language.Extension, "sql"):
		return "sql"
	default:
		return language.Name
	}
}

func codeTopics(language, code string) []string {
	topics := []string{languageTopic(language)}
	if strings.Contains(code, "wmill") || strings.Contains(code, "windmill") {
		topics = append(topics, "client")
	}
	return topics
}

func buildScript(ctx context.Context, runtime *script.Runtime, item Item, text Writing) (Proposal, error) {
	before := jobs.ScriptOf(item.Path, item.Files)
	language, known := languageNamed(cmp.Or(text.Language, before.Language))
	if !known {
		var names []string
		for _, language := range script.Languages {
			names = append(names, language.Name)
		}
		return refuse("language must be one of: %s", strings.Join(names, ", ")), nil
	}
	code := text.Code
	if code != before.Code {
		code = strings.TrimRight(unfenced(code), "\n") + "\n"
	}
	signature, err := runtime.Signature(ctx, language.Name, code, script.Main)
	if err != nil {
		return refuse("%s", err), ctx.Err()
	}
	proposal := Proposal{Topics: codeTopics(language.Name, code), Faults: codeFaults(code, signature.Diagnostics)}
	if len(proposal.Faults) == 0 && !signature.HasEntry && !IsLibrary(ctx, runtime, before.Language, before.Code) {
		proposal.Faults = refuse("it has no main function").Faults
	}
	if strings.TrimSpace(code) == "" {
		proposal.Faults = refuse("the code is empty").Faults
	}
	if len(proposal.Faults) > 0 {
		return proposal, nil
	}
	proposal.Note = diag.Textf("It takes (%s).", strings.Join(signature.Summary, ", "))
	proposal.Files = withCode(item.Files, language, code)
	if about, exists := item.Files[jobs.SettingsFile]; text.Summary != "" || !exists {
		proposal.Files[jobs.SettingsFile] = withSummary(about, text.Summary)
	}
	return proposal, nil
}

// IsLibrary reports whether code is a script that others only import.
func IsLibrary(ctx context.Context, runtime *script.Runtime, language, code string) bool {
	if strings.TrimSpace(code) == "" {
		return false
	}
	signature, err := runtime.Signature(ctx, language, code, script.Main)
	return err == nil && !signature.HasEntry && !diag.HasErrors(signature.Diagnostics)
}

func codeFaults(code string, found []diag.Diagnostic) (faults []change.Fault) {
	for _, one := range found {
		if one.Severity == diag.Error {
			line, _ := diag.Position(code, one.Span.Start)
			faults = append(faults, change.Fault{Diagnostic: one, Line: line})
		}
	}
	return faults
}

// withCode keeps the lock only while the language stays.
func withCode(before change.Files, language script.Language, code string) change.Files {
	files := change.Files{}
	maps.Copy(files, before)
	for name := range before {
		if was, isCode := script.LanguageOf(name); isCode && was.Name == language.Name {
			files[name] = code
			return files
		} else if isCode {
			delete(files, name)
		}
	}
	delete(files, jobs.LockFile)
	files[jobs.CodePrefix+language.Extension] = code
	return files
}

// withSummary leaves a file alone that the user has half typed.
func withSummary(about, summary string) string {
	document, err := yamltext.Parse(cmp.Or(about, "summary: \"\"\n"))
	if err != nil {
		return about
	}
	text, _ := document.Write(document.Root.Put([]string{"summary"}, yamltext.Text(summary)))
	return cmp.Or(text, about)
}

// unfenced returns code without the Markdown fence that is around all of it, if one is.
func unfenced(code string) string {
	lines := slices.Collect(strings.Lines(strings.TrimSpace(code)))
	if len(lines) < 2 || !strings.HasPrefix(lines[0], "```") || strings.Trim(lines[len(lines)-1], "`") != "" {
		return code
	}
	return strings.Join(lines[1:len(lines)-1], "")
}
