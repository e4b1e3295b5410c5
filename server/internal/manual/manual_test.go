package manual

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryLinkWithinTheManualLeadsSomewhere(t *testing.T) {
	links := 0
	for name, chapter := range whole().chapters {
		for _, link := range regexp.MustCompile(`href="#/manual/([^/"]+)/?([^"]*)"`).FindAllStringSubmatch(chapter.HTML, -1) {
			if target, found := Page(link[1]); !found || link[2] != "" && !strings.Contains(target.HTML, `id="`+link[2]+`"`) {
				t.Errorf("%s.md links to %s.md#%s, which is not there", name, link[1], link[2])
			}
			links++
		}
	}
	if links == 0 {
		t.Error("found no link")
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
