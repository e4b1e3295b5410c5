package manual

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/markdown"
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	files, _ := filepath.Glob("../../../docs/*.md")
	more, _ := filepath.Glob("../../../*.md")
	pages, links := map[string]markdown.Page{}, map[string][]string{}
	for _, file := range append(files, more...) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		pages[file] = markdown.RenderPage(source, func(address string) string {
			links[file] = append(links[file], address)
			return ""
		})
	}
	for _, file := range files {
		if page := "docs/" + filepath.Base(file); !slices.Contains(links["../../../README.md"], page) {
			t.Errorf("README.md does not list %s", page)
		}
	}
	for file, addresses := range links {
		for _, address := range addresses {
			name, anchor, _ := strings.Cut(address, "#")
			target := filepath.Join(filepath.Dir(file), cmp.Or(name, filepath.Base(file)))
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.ContainsFunc(pages[target].Sections, func(s markdown.Section) bool { return s.ID == anchor }) {
				t.Errorf("%s links to %s, which is not there", filepath.Base(file), address)
			}
		}
	}
}

func TestSearch(t *testing.T) {
	found := Search("What does the model see?")
	if len(found) == 0 || found[0].Link != "#/manual/copilot/what-the-model-sees" || found[0].Text == "" {
		t.Errorf("got %.60v", found)
	}
	if found := Search("xylophone"); len(found) != 0 {
		t.Errorf("got %+v", found)
	}
}
