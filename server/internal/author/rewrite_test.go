package author

import (
	"strings"
	"testing"

	"headrace/server/internal/agent"
	"headrace/shared/diag"
)

func TestTheCodeInAReply(t *testing.T) {
	edit := func(old, replacement string) string {
		return "<<<<<<< SEARCH\n" + old + "=======\n" + replacement + ">>>>>>> REPLACE\n"
	}
	for _, c := range []struct{ language, code, reply, want string }{
		{"python3", "a\n", "Done.\n```py\nb\n```\nIt prints:\n```\n1\n```", "b\n"},
		{"python3", "a\n", "```bash\npip install x\n```\n```example\nb\n```", "no change"},
		{"python3", "a\n", "````python\ns = '''\n```\n'''\n````", "s = '''\n```\n'''\n"},
		{"python3", "a\r\n", "```python\nb\nc\n```", "b\r\nc\r\n"},
		{"python3", "a", "```python\na\n```", "a"},
		{"python3", "a\n", "```python\nb```\nThat is all.", "b\n"},
		{"postgresql", "a\n", "```sql\nb\n```", "b\n"},
		{"tsx", "a\n", "```typescript\nb\n```", "b\n"},
		{"bun", "a\nb\nc", "```edit\n" + edit("a\n", "") + edit("c\n", "d\n") + "```", "b\nd"},
		{"bun", "a\na\n", "```ts\n" + edit("a\n", "b\n") + "```", "occurs 2 times"},
		{"bun", "a\n", "```edit\n<<<<<<< SEARCH\na\n```", "each edit needs"},
		{"bun", "a\nb\n", "```ts\nc\n// ... rest of the code\n```", "leaves out"},
		{"python3", "a\nb\n", "```py\nc\n# rest of the function remains the same\n```", "leaves out"},
		{"python3", "a\n", "```py\n# The rest of the rows are dropped.\na\n```", "# The rest of the rows are dropped.\na\n"},
		{"mssql", "a\n", "```tsql\nb\n```", "b\n"},
	} {
		source, got := Source{Language: c.language, Code: c.code}, "no change"
		blocks, _ := agent.Reply{Text: diag.Text{{Text: c.reply}}}.Blocks()
		if blocks = source.Proposed(blocks); len(blocks) > 0 {
			var err error
			if got, err = source.Rewritten(blocks); err != nil && strings.Contains(err.Error(), c.want) {
				continue
			}
		}
		if got != c.want {
			t.Errorf("%q makes %q of %q, want %q", c.reply, got, c.code, c.want)
		}
	}
}
