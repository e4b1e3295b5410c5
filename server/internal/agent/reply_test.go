package agent

import (
	"reflect"
	"testing"
)

func TestParseReply(t *testing.T) {
	const read, top = `a = ff.read_csv("a.csv")`, `b = a.head(3)`
	both := Reply{Code: read + "\n" + top}
	for name, test := range map[string]struct {
		text string
		want Reply
	}{
		"bare":              {read + "\n" + top + "\n", both},
		"fenced":            {"Sure!\n```python\n" + read + "\n" + top + "\n```\nThat keeps 3.", both},
		"windows line ends": {"```py\r\n" + read + "\r\n" + top + "\r\n```", both},
		"unlabelled":        {"```\n" + read + "\n" + top + "```", both},
		"fence left open":   {"```python\n" + read + "\n" + top, both},
		"on one line":       {"```python " + top + "```", Reply{Code: top}},
		"backticks":         {"`" + top + "`", Reply{Code: top}},
		"inside a list":     {"1. Do:\n   ```python\n   " + read + "\n   " + top + "\n   ```", both},
		"in two blocks":     {"```python\n" + read + "\n```\nThen:\n```python\n" + top + "\n```", both},
		"second thoughts":   {"```python\n" + read + "\nb = a.tail(3)\n```\nNo, rather:\n```python\n" + read + "\n" + top + "\n```", both},
		"tildes":            {"~~~python\n" + read + "\n" + top + "\n~~~", both},
		"long fence":        {"````python\n" + read + "\n" + top + "\n````", both},
		"titled fence":      {"```python title=\"a.py\"\n" + read + "\n" + top + "\n```", both},
		"with a variant":    {"```python\n" + read + "\n" + top + "\n```\nIf you want the last:\n```python\nb = a.tail(3)\n```", both},
		"with its output":   {"```python\n" + read + "\n" + top + "\n```\n```text\nx = 1\n```\n```\n| id |\n```", both},
		"prose around":      {"Here are the steps:\n\n" + read + "\n" + top + "\n\nThis keeps the first three.", both},
		"odd last line":     {top + "\nb[\"x\"] = 1\nThat is all (I hope).", Reply{Code: top + "\nb[\"x\"] = 1"}},
		"open brackets":     {"b = a.head(\n    3\n)\nDone.", Reply{Code: "b = a.head(\n    3\n)"}},
		"reasoning":         {"<think>\n```python\nx = 1\n```\ncannot: hm\n</think>\n" + read + "\n" + top, both},
		"no opening tag":    {"x = 1, maybe</think>```python\n" + read + "\n" + top + "\n```", both},
		"only reasoning":    {"<think>x = 1", Reply{}},
		"empty fence":       {"```python\n```", Reply{}},
		"declined":          {"cannot: no salary column", Reply{Declined: "no salary column"}},
		"declined, dressed": {"Sorry.\n```python\n# Cannot: no `salary` here\n```", Reply{Declined: "no `salary` here"}},
		"declined in bold":  {"**cannot:** no file", Reply{Declined: "no file"}},
		"words":             {"I removed the filter.", Reply{Words: "I removed the filter."}},
	} {
		if got := classified(test.text); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %#v", name, got)
		}
	}
}

func TestAssumptionsAreWholeCommentLines(t *testing.T) {
	got := commentLines("# Assumption: paid is lower case\nb = a.filter(x=\"# no\")  # id:int\n#")
	if !reflect.DeepEqual(got, []string{"paid is lower case"}) {
		t.Errorf("got %q", got)
	}
}

func classified(text string) Reply {
	reply := parseReply(text)
	reply.Text = nil
	return reply
}
