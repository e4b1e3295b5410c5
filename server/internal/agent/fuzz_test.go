package agent

import (
	"strings"
	"testing"
)

// FuzzReply holds that a reply is one thing only, and that its code and blocks are lines that the model wrote.
func FuzzReply(f *testing.F) {
	f.Add("<think>hm</think>Sure:\r\n```python title=\"a.py\"\n  # Assumes: x\n  a = b.head()\n```\nAlternatively\n~~~\na = c\n~~~")
	f.Add("**cannot:** there is no such column")
	f.Add("Here it is.\n# why\nx = y.sort('a')\n- Done.")
	f.Add("````md\n```ts\na\n```\n````\n```sql\nSELECT 1```")
	f.Fuzz(func(t *testing.T, text string) {
		reply := parseReply(text)
		if reply.Code != "" && reply.Declined+reply.Words != "" || reply.Declined != "" && reply.Words != "" {
			t.Fatalf("got %+v", reply)
		}
		for _, piece := range append(strings.Split(reply.Code, "\n"), commentLines(reply.Code)...) {
			if piece = strings.TrimSpace(piece); !strings.Contains(text, piece) {
				t.Fatalf("the model did not write %q", piece)
			}
		}
		blocks, _ := reply.Blocks()
		for _, block := range blocks {
			if !strings.Contains(reply.Text.String(), block.Whole) || !strings.Contains(block.Whole, block.Text) {
				t.Fatalf("the model did not write %+v", block)
			}
		}
	})
}
