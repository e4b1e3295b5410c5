package author

import (
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"headrace/server/internal/workspace"
)

// Guide is what a model must be told to write one thing. Each costs tokens in every round, so it is sent
// only when a request speaks of its subject, with the first fault that it would have prevented, or on demand.
type Guide struct {
	Topic string
	// Words is a regular expression for the whole words of a request that call for it, in any letter case.
	Words string
	Text  func() string
}

func (g Guide) calledFor(request string) bool {
	return g.Words != "" && regexp.MustCompile(`(?i)\b(`+g.Words+`)s?\b`).MatchString(request)
}

//go:embed guides
var guideFiles embed.FS

// Templates returns the guides and their parts by file name, in a set of its own to which prompts may be added.
func Templates() *template.Template {
	functions := template.FuncMap{"methods": methodLists, "resourceFields": resourceFields, "kit": kitText}
	return template.Must(template.New("").Funcs(functions).ParseFS(guideFiles, "guides/*.txt"))
}

var guideTemplates = sync.OnceValue(Templates)

// GuideText returns the guide to a topic, for a task that needs it without the tools. A script's language is a topic.
func GuideText(topic string) string {
	var text strings.Builder
	if err := guideTemplates().ExecuteTemplate(&text, languageTopic(topic)+".txt", nil); err != nil {
		return ""
	}
	return strings.TrimSpace(text.String())
}

func guide(topic, words string) Guide {
	return Guide{Topic: topic, Words: words, Text: func() string { return GuideText(topic) }}
}

func (s *Session) guides() (all []Guide) {
	for _, craft := range s.crafts {
		for _, guide := range craft.Guides {
			if !slices.ContainsFunc(all, func(other Guide) bool { return other.Topic == guide.Topic }) {
				all = append(all, guide)
			}
		}
	}
	return all
}

// unsent returns the guides to those of the topics that the model has not had, and counts them as sent.
func (s *Session) unsent(topics ...string) (texts []string) {
	for _, guide := range s.guides() {
		if slices.Contains(topics, guide.Topic) && !s.sent[guide.Topic] {
			s.sent[guide.Topic], texts = true, append(texts, "Guide "+strconv.Quote(guide.Topic)+": "+guide.Text())
		}
	}
	return texts
}

// likelyTopics guesses what a request needs, with no model's help.
func (s *Session) likelyTopics(request string) (topics []string) {
	if s.wantsApp(request) { // which only calls the items that exist
		request = regexp.MustCompile(`(?i)\b(my|our|the|existing|deployed) (\S+ ){0,2}(pipeline|workflow|script)s?\b`).ReplaceAllString(request, "")
	}
	for _, craft := range s.crafts {
		if len(s.crafts) > 1 && !craft.Guides[0].calledFor(request) {
			continue
		}
		topics = append(topics, craft.Guides[0].Topic)
		for _, guide := range craft.Guides[1:] {
			if guide.calledFor(request) {
				topics = append(topics, guide.Topic)
			}
		}
	}
	return topics
}

func (s *Session) wantsApp(request string) bool {
	return slices.ContainsFunc(s.crafts, func(craft Craft) bool { return craft.Kind == workspace.AppKind && craft.Guides[0].calledFor(request) })
}
