package markdown

import (
	"html"
	"strings"
	"testing"

	"headrace/shared/diag"
)

var names = Names{
	Steps:   map[string]string{"orders": "n1", "by_city": "n2", "total_2": "n3", "amp": "n4"},
	Columns: map[string]bool{"total_2": true},
}

const (
	orders   = `<a href="#step-n1" data-step="n1">orders</a>`
	byCity   = `<a href="#step-n2" data-step="n2">by_city</a>`
	external = ` class="external" target="_blank" rel="noopener noreferrer nofollow"`
)

func render(source diag.Text) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(Render(source, names)), "<p>"), "</p>")
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		"**a** ~~b~~":                       "<strong>a</strong> <del>b</del>",
		"<script>alert(1)</script>":         "&lt;script&gt;alert(1)&lt;/script&gt;",
		"a <img src=x onerror=y> list<int>": "a &lt;img src=x onerror=y&gt; list&lt;int&gt;",
		"![a *b*](https://example.org/x)":   "a <em>b</em>",
		"[![a](x)](javascript:y)":           "a",
		"[a](&#106;avascript:y) [b](/api) [c](//example.org) [d](data:text/html,x) [e](#step-n1)": "a b c d e",
		"<javascript:alert(1)>":                    "javascript:alert(1)",
		`[by_city](https://example.org "title")`:   `<a href="https://example.org"` + external + `>by_city</a>`,
		"<https://example.org>":                    `<a href="https://example.org"` + external + `>https://example.org</a>`,
		"`orders` feeds by_city.":                  "<code>" + orders + "</code> feeds " + byCity + ".",
		"the orders step, not all orders":          "the " + orders + " step, not all orders",
		"by_city.csv total_2 by_city_2 `by_city2`": "by_city.csv total_2 by_city_2 <code>by_city2</code>",
		"```\nby_city\n```":                        "<pre><code>by_city\n</code></pre>",
		"```mermaid\na --> by_city\n```":           "<pre><code class=\"language-mermaid\">a --&gt; by_city\n</code></pre>",
		"|a|\n|-:|\n|1|":                           "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n<tbody>\n<tr>\n<td align=\"right\">1</td>\n</tr>\n</tbody>\n</table>",
	} {
		if got := render(diag.Text{{Text: source}}); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestCellsStayTextAndOutOfAddresses(t *testing.T) {
	const cell = "*a*`<b>[c](https://example.org)"
	shown := html.EscapeString(cell)
	for source, want := range map[string]string{
		"**%s**":                          "<strong>" + shown + "</strong>",
		"`%s`":                            "<code>" + shown + "</code>",
		"[more](https://example.org/?%s)": "more",
		"[more][1]\n\n[1]: https://example.org/?%s": "more",
		"<https://example.org/?%s>":                 "https://example.org/?" + shown,
		"```mermaid\nclick a \"//x/%s\"\n```":       "<pre><code>click a &quot;//x/" + shown + "&quot;\n</code></pre>",
	} {
		if got := render(diag.Textf(source, diag.Data(cell))); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestWrittenNamesComeBackAsTheyAre(t *testing.T) {
	for _, name := range []string{"unit_price", "_a_", "*a*", "a|b", "`a``", "[a](https://example.org)", "<b>", "# a", "- a", `a\`, "&lt;", "~~a~~"} {
		for written, want := range map[string]string{
			Escape(name):                            name,
			Code(name):                              "<code>" + name + "</code>",
			"|h|\n|-|\n|" + CodeInTable(name) + "|": "<td><code>" + name + "</code></td>",
		} {
			if got := html.UnescapeString(render(diag.Text{{Text: written}})); !strings.Contains(got, want) {
				t.Errorf("%s is shown as %s", written, got)
			}
		}
	}
	if got, want := render(diag.Text{{Text: Prose("``` [a](https://example.org) `a_b` <b>")}}), "<a "; strings.Contains(got, want) || strings.Contains(got, "<pre") {
		t.Errorf("prose kept its markup: %s", got)
	}
	if got := Label("a\"] --> b\n`<é>"); got != `"a#34;#93; #45;#45;#62; b #96;#60;é#62;"` {
		t.Errorf("the label is %s", got)
	}
}
