package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"headrace/server/internal/localflow"
	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
	"headrace/shared/syntax"
)

// readVersions reads programs that must be had whole, since the checker will not be there to refuse a part of one.
func readVersions(paths []string) ([]string, error) {
	texts, piped := make([]string, len(paths)), false
	for i, path := range paths {
		if path == "-" && piped {
			return nil, usagef("only one of the files can be standard input")
		}
		piped = piped || path == "-"
		var err error
		if texts[i], err = readProgram(path); err != nil {
			return nil, err
		}
		if len(texts[i]) > syntax.MaxSourceBytes {
			return nil, fmt.Errorf("%s is larger than the 1 MB that can be compared", path)
		}
	}
	return texts, nil
}

// withInlineFiles gives each version of a workflow the files beside it that it names. It returns nil for pipelines.
func withInlineFiles(paths, texts []string) (versions []change.Files, err error) {
	if !areWorkflows(paths, texts) {
		return nil, nil
	}
	for i, path := range paths {
		files := change.Files{openflow.File: texts[i]}
		if path != "-" {
			if files, err = localflow.Beside(path, texts[i]); err != nil {
				return nil, cannotRead(path, err)
			}
		}
		versions = append(versions, files)
	}
	return versions, nil
}

// areWorkflows also looks at the texts, since the files that git hands to a merge driver have no extension.
func areWorkflows(paths, texts []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)) }) ||
		slices.ContainsFunc(texts, flowedit.IsWorkflow)
}
