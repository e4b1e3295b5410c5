package script

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"headrace/shared/diag"
)

// TestSignatures reads pairs of files: a script, then its parameters or its first mistake.
func TestSignatures(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/signatures.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		name, code, want := archive.Files[i].Name, string(archive.Files[i].Data), string(archive.Files[i+1].Data)
		t.Run(name, func(t *testing.T) {
			language, _ := LanguageOf(name)
			needed := ""
			if language.Name == Python || language.Name == PHP || language.Name == Bash {
				needed = language.Name
			}
			signature, err := newRuntime(t, needed, Config{}).Signature(t.Context(), language.Name, code, "")
			if err != nil {
				t.Fatal(err)
			}
			if got := spellSignature(signature, code); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
}

func spellSignature(signature Signature, code string) (text string) {
	for _, found := range signature.Diagnostics[:min(1, len(signature.Diagnostics))] {
		line, _ := diag.Position(code, found.Span.Start)
		encoded, _ := json.Marshal([]any{found.Severity, line, found.Span.Of(code)})
		text += string(encoded) + "\n"
	}
	properties := gjson.GetBytes(signature.Schema, "properties").Map()
	for _, name := range signature.Params {
		text += name + " " + properties[name].Raw + "\n"
	}
	if len(signature.Required) > 0 {
		text += "required " + strings.Join(signature.Required, " ") + "\n"
	}
	return text
}

func TestStartersHaveOneParameter(t *testing.T) {
	r := newRuntime(t, "", Config{})
	for _, language := range r.Available() {
		if language.Missing != "" {
			continue
		}
		signature, err := r.Signature(t.Context(), language.Name, language.Starter, "")
		if err != nil || len(signature.Diagnostics) > 0 || !strings.HasSuffix(strings.Join(signature.Params, " "), "name") {
			t.Errorf("%s: got %+v, %v", language.Name, signature, err)
		}
	}
}

func TestSignatureRunsNothing(t *testing.T) {
	dir := t.TempDir()
	for language, code := range map[string]string{
		Python: "raise SystemExit\ndef main(a=open('MARKER', 'w')): pass",
		PHP:    "<?php exit(1); class A { function __construct() { exit(1); } } function main($a = new A()) {}",
		Bash:   "exit 1\na=\"${1:-$(touch MARKER)}\"",
	} {
		t.Run(language, func(t *testing.T) {
			marker := filepath.Join(dir, language)
			signature, err := newRuntime(t, language, Config{}).Signature(t.Context(), language, strings.ReplaceAll(code, "MARKER", marker), "")
			if _, missing := os.Stat(marker); err != nil || missing == nil || len(signature.Params) != 1 || len(signature.Required) != 0 {
				t.Errorf("got %+v, %v", signature, err)
			}
		})
	}
}

// TestHalfTypedCode gives our own parsers what an editor would: every prefix, and the text with each byte left out.
func TestHalfTypedCode(t *testing.T) {
	archive, _ := txtar.ParseFile("testdata/signatures.txtar")
	for _, file := range archive.Files {
		language, _ := LanguageOf(file.Name)
		for end := range file.Data {
			for _, code := range []string{string(file.Data[:end]), string(file.Data[:end]) + string(file.Data[end+1:])} {
				var found []fault
				switch {
				case language.Name == TypeScript && end%3 == 0:
					typeScriptEntries(code)
				case language.Name == GraphQL:
					outlineGraphQL(code)
				case language.Name == Go:
					found = outlineGo(code).Errors
				case isSQL(language.Name):
					found = outlineSQL(language.Name, code).Errors
				}
				for _, mistake := range found {
					if span := mistake.diagnostic(code).Span; span.Start > span.End || span.End > len(code) {
						t.Fatalf("%+v lies outside %q", span, code)
					}
				}
			}
		}
	}
}
