// Package manual serves and searches the pages of docs/. They are read when they are first asked for.
package manual

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"headrace/docs"
	"headrace/server/internal/keywords"
	"headrace/server/internal/markdown"
)

const (
	maxPassages = 5
	// passageBytes is the size past which a section is searched in parts, each of whole lines.
	passageBytes = 1500
)

// Topic names a page or a section of one.
type Topic struct {
	Title string `json:"title"`
	Link  string `json:"link" doc:"Its address within the UI."`
}

// Chapter is a page.
type Chapter struct {
	Topic
	HTML     string  `json:"html"`
	Sections []Topic `json:"sections"`
}

// Passage is some of a section, in Markdown.
type Passage struct {
	Topic
	Text string `json:"text"`
}

type book struct {
	contents []Topic
	chapters map[string]Chapter
	index    keywords.Index[Passage]
}

var whole = sync.OnceValue(func() *book {
	b := &book{chapters: map[string]Chapter{}}
	files, _ := fs.Glob(docs.Pages, "*.md") // the pattern is well formed, and embedded files can be read
	for _, file := range files {
		source, _ := docs.Pages.ReadFile(file)
		b.add(strings.TrimSuffix(file, ".md"), markdown.RenderPage(source, func(address string) string {
			target, section, _ := strings.Cut(address, "#")
			if target = cmp.Or(target, file); !slices.Contains(files, target) {
				return ""
			}
			return link(strings.TrimSuffix(target, ".md"), section)
		}))
	}
	slices.SortFunc(b.contents, func(x, y Topic) int {
		return strings.Compare(strings.ToLower(strings.TrimPrefix(x.Title, "The ")), strings.ToLower(strings.TrimPrefix(y.Title, "The ")))
	})
	return b
})

func link(page, section string) string {
	return strings.TrimSuffix(markdown.ManualLink+page+"/"+section, "/")
}

func (b *book) add(name string, page markdown.Page) {
	chapter := Chapter{Topic: Topic{name, link(name, "")}, HTML: page.HTML, Sections: []Topic{}}
	for _, section := range page.Sections {
		topic := Topic{chapter.Title + ": " + section.Heading, link(name, section.ID)}
		switch section.Level {
		case 1:
			chapter.Title = section.Heading
			topic = chapter.Topic
		case 2:
			chapter.Sections = append(chapter.Sections, Topic{section.Heading, topic.Link})
		}
		for _, part := range parts(section.Text) {
			b.index.Add(Passage{topic, part}, topic.Title, part)
		}
	}
	b.chapters[name], b.contents = chapter, append(b.contents, chapter.Topic)
}

func parts(text string) (found []string) {
	for line := range strings.Lines(text) {
		if len(found) == 0 || len(found[len(found)-1])+len(line) > passageBytes {
			found = append(found, "")
		}
		found[len(found)-1] += line
	}
	return found
}

// Contents lists the pages.
func Contents() []Topic { return whole().contents }

// Page returns the page that docs/NAME.md holds.
func Page(name string) (chapter Chapter, found bool) {
	chapter, found = whole().chapters[name]
	return chapter, found
}

// Search returns the best passage of each of the few sections that match best.
func Search(query string) []Passage {
	found := []Passage{}
	for _, passage := range whole().index.Search(query) {
		if len(found) < maxPassages && !slices.ContainsFunc(found, func(other Passage) bool { return other.Link == passage.Link }) {
			found = append(found, passage)
		}
	}
	return found
}
