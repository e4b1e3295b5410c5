package markdown

import (
	"regexp"
	"strings"
	"testing"

	"headrace/shared/diag"
)

// FuzzRender holds that a model's words give only harmless tags, and that no tag holds a value from the data.
func FuzzRender(f *testing.F) {
	f.Add("# A\n[x](https://example.com/", ") <b>y</b> ![z](javascript:x) `code`\n\n| a |\n|--:|\n| <https://example.com> |")
	f.Add("```mermaid\ngraph ", "\n```\n1. ~~a~~ [b](#/manual/cli)")
	const cell = "marker4417<"
	tag := regexp.MustCompile(`<[^>]*>?`)
	harmless := regexp.MustCompile(`^</?(p|h[1-6]|hr|br|em|strong|del|code|pre|[uo]l|li|blockquote|table|thead|tbody|t[rhd]|a)` +
		`( (class|align|start|target|rel)="[^"]*"| href="(?i:https?://|mailto:|#)[^"]*")*>$`)
	f.Fuzz(func(t *testing.T, before, after string) {
		if strings.Contains(before+after, "4417") {
			return
		}
		page := Render(diag.Text{{Text: before}, {Text: cell, FromData: true}, {Text: after}}, Names{})
		for _, found := range tag.FindAllString(page, -1) {
			if !harmless.MatchString(found) || strings.Contains(found, "4417") {
				t.Fatalf("%s in\n%s", found, page)
			}
		}
	})
}
