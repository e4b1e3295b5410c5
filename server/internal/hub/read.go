package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/script"
	"headrace/shared/openflow"
)

// The limits of an added hub.
const (
	maxEntries     = 20_000
	maxScripts     = 2_000
	maxScriptBytes = 256 << 10
	maxTotalBytes  = 32 << 20
	longestSummary = 200
)

var errTooManyFiles = errors.New("it holds more than 20,000 files")

// read returns the scripts in a folder and below it. The files of workflows, apps and pipelines are no scripts.
func read(folder fs.FS, source Source) (scripts Scripts, err error) {
	entries, total := 0, 0
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if entries++; err != nil || name == "." {
			return err
		}
		language, isScript := script.LanguageOf(name)
		switch {
		case entries > maxEntries:
			return errTooManyFiles
		case entry.IsDir() && (strings.Contains(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !isScript || !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), "."):
			return nil
		}
		stem, isUsual := strings.CutSuffix(name, "."+language.Extension)
		if !isUsual {
			stem = strings.TrimSuffix(name, path.Ext(name))
		}
		// A further dot marks what is no script of its own, as in a.test.ts or a.d.ts. Of a.py and a.ts the first counts.
		if _, taken := scripts.At(Prefix + stem); taken || strings.Contains(stem, ".") {
			return nil
		}
		code, err := readText(folder, name)
		settings, settingsErr := readText(folder, stem+".script.yaml")
		if errors.Is(settingsErr, fs.ErrNotExist) {
			settingsErr = nil
		}
		if total += len(code) + len(settings); total > maxTotalBytes || len(scripts) == maxScripts {
			return fmt.Errorf("it holds more than %d scripts or %d MB of them", maxScripts, maxTotalBytes>>20)
		}
		found := Script{Path: Prefix + stem, Source: source, Language: language.Name}
		found.describe(code, settings)
		scripts = append(scripts, found)
		return cmp.Or(err, settingsErr)
	})
	return scripts, err
}

func readText(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxScriptBytes+1))
	switch {
	case len(text) > maxScriptBytes:
		return "", fmt.Errorf("%s is over %d KB", name, maxScriptBytes>>10)
	case !utf8.Valid(text):
		return "", fmt.Errorf("%s is not UTF-8 text", name)
	}
	return strings.TrimPrefix(string(text), "\uFEFF"), err
}

// describe takes what a script is from its settings, or else from the comment that opens it.
func (s *Script) describe(code, settings string) {
	var prose []string
	var kept strings.Builder
	for line := range strings.Lines(code) {
		text, isComment := commentText(line)
		if !isComment {
			break
		}
		code = code[len(line):]
		if words, found := strings.CutPrefix(text, "keywords:"); found {
			s.keywords = words
			continue
		} else if text == "kind: trigger" {
			s.Trigger = true
			continue
		}
		if kept.WriteString(line); text != "" && !strings.ContainsAny(text[:1], "!$:@?") { // a shebang, or a parameter of SQL
			prose = append(prose, text)
		}
	}
	if s.Code = kept.String() + code; len(prose) == 0 {
		prose = []string{strings.ReplaceAll(path.Base(s.Path), "_", " ")}
	}
	root, _ := openflow.ParseYAML(settings)
	setting := func(key string) string {
		if node := root.Get(key); !node.IsNull() {
			return node.Text
		}
		return ""
	}
	s.Summary = fmt.Sprintf("%.*s", longestSummary, cmp.Or(setting("summary"), prose[0]))
	s.Description = fmt.Sprintf("%.*s", 3*longestSummary, cmp.Or(setting("description"), strings.Join(prose[1:], " ")))
	s.Trigger = s.Trigger || setting("kind") == "trigger"
}

func commentText(line string) (string, bool) {
	if strings.TrimSpace(line) == "<?php" {
		return "", true
	}
	for _, mark := range []string{"//", "#", "--"} {
		if text, found := strings.CutPrefix(line, mark); found {
			return strings.TrimSpace(text), true
		}
	}
	return "", false
}
