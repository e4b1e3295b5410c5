package author

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"headrace/server/internal/apps"
	"headrace/shared/change"
)

// A model reads and writes an app as one text, in which a heading starts each file.
var fileHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^=== (.+?)( \(deleted\))? ===[ \t]*\r?(?:\n|\z)`)
})

// bulkyBytes is the size above which a file that is not code is shown only on demand.
const bulkyBytes = 4000

// appFileNames leaves out what a deploy writes.
func appFileNames(files change.Files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), isGenerated)
}

func isGenerated(name string) bool { return name == apps.ClientFile || path.Ext(name) == ".lock" }

func showApp(item Item, part string) (Shown, error) {
	names := appFileNames(item.Files)
	if part != "" {
		if !slices.Contains(names, part) {
			return Shown{}, mistake("%s has no file %q; it has %s", item.Ref, part, strings.Join(names, ", "))
		}
		if holdsData(part) {
			return showData(item.Files, part), nil
		} else if err := CheckShowable(part); err != nil {
			return Shown{}, err
		}
		return Shown{Text: item.Files[part], About: "(the file " + part + ")", Topics: appTopics(item.Files)}, nil
	}
	var text strings.Builder
	var apart []string
	for _, name := range names {
		content := item.Files[name]
		bulky := len(content) > bulkyBytes && slices.Contains([]string{".svg", ".json", ".md", ".txt"}, path.Ext(name))
		if bulky || CheckShowable(name) != nil || fileHeading().MatchString(content) {
			apart = append(apart, name)
		} else {
			fmt.Fprintf(&text, "=== %s ===\n%s", name, ended(content))
		}
	}
	shown := Shown{Text: text.String(), Topics: appTopics(item.Files)}
	switch {
	case text.Len() > shownBytes:
		shown.About = "(read any one of its files as a part: " + strings.Join(names, ", ") + ")"
	case apart != nil:
		shown.About = "(it also has, to read as a part: " + strings.Join(apart, ", ") + ")"
	}
	return shown, nil
}

// ended returns a text that ends with one line break, unless it is empty.
func ended(text string) string {
	lineBreak := "\n"
	if strings.Contains(text, "\r\n") {
		lineBreak = "\r\n"
	}
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return ""
	}
	return text + lineBreak
}

// section is one file of a model's text.
type section struct {
	name, content string
	deleted       bool
}

func sectionsOf(text Writing) (sections []section) {
	code := unfenced(text.Code)
	headings := fileHeading().FindAllStringSubmatchIndex(code, -1)
	if len(headings) == 0 || text.Part != "" && headings[0][0] > 0 {
		return []section{{name: cmp.Or(text.Part, "App.tsx"), content: code}}
	}
	if lead := code[:headings[0][0]]; strings.TrimSpace(lead) != "" {
		sections = append(sections, section{name: "App.tsx", content: lead})
	}
	for i, at := range headings {
		end := len(code)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		sections = append(sections, section{strings.TrimPrefix(code[at[2]:at[3]], "./"), code[at[1]:end], at[4] >= 0})
	}
	return sections
}

// writtenApp returns the files with those of a text laid over them.
func writtenApp(before change.Files, text Writing) (change.Files, error) {
	if strings.TrimSpace(text.Code) == "" {
		return nil, mistake("the code is empty; to delete a file, write the line `=== NAME (deleted) ===`")
	}
	files, named := change.Files{}, map[string]bool{}
	maps.Copy(files, before)
	for _, file := range sectionsOf(text) {
		was, exists := before[file.name]
		switch {
		case !fs.ValidPath(file.name) || strings.ContainsAny(file.name, `\:`) || strings.Contains("/"+file.name, "/."):
			return nil, mistake("%q is not the name of a file inside the app", file.name)
		case named[file.name]:
			return nil, mistake("%s is there twice; start each file with one line `=== NAME ===`", file.name)
		case isGenerated(file.name):
			return nil, mistake("%s is written by Headrace; leave it out", file.name)
		case file.deleted:
			delete(files, file.name)
		case exists && CheckShowable(file.name) != nil && ended(was) != ended(unfenced(file.content)):
			return nil, mistake("you cannot see what %s holds, so writing it would lose that; write another file, and keep constants in TypeScript", file.name)
		case !exists || ended(was) != ended(file.content):
			files[file.name] = ended(unfenced(file.content))
		}
		named[file.name] = true
	}
	return files, nil
}

func addsToApp(item Item, text Writing) bool {
	return !slices.ContainsFunc(sectionsOf(text), func(file section) bool { return item.Files[file.name] != "" && !file.deleted })
}
