package copilot

import (
	"strings"
	"testing"

	"headrace/server/internal/llm/llmtest"
)

func TestDocumentHasTheFactsOfEveryStep(t *testing.T) {
	d := newDesk(t)
	d.file("labels.csv", "status,a|<b>`\npaid,1\n")
	id := d.pipeline(readOrders, readLabels, "least = 15", joinLabels, `large = joined.filter(ff.col("amount") > least)`, `db = ff.read_database("postgres://ada:hunter2@localhost/shop")`)
	const reply = "Whole pipeline: Finds large orders.\n- **orders**: Reads ![x](https://example.org/x).\n`large`: Narrows `joined`.\nghost: No such step."
	for _, finish := range []string{"", "length"} {
		turn := d.send(id, Ask{Mode: Document}, llmtest.Reply{Text: reply, Finish: finish})
		d.expect(turn, Answered, 1)
		mentions(t, turn.Text, "Finds large orders.", "## 2. `labels`", "`\"labels.csv\"`", "| `amount` | Int64 |", `s2 -->|"right"| s3`, "- `least`: `15`",
			"Narrows `joined`.", "The columns are those of `joined`.")
		mentions(t, turn.HTML, `<code class="language-mermaid">`, "<td><code>a|&lt;b&gt;`</code></td>", `data-step="`+d.step(id, "large")+`"`)
		lacks(t, turn.HTML, "hunter2", "No such step", "<img", "external")
		if cut := strings.Contains(strings.Join(turn.Notices, ""), "cut off"); cut != (finish != "") {
			t.Errorf("the notices are %q", turn.Notices)
		}
	}
}
