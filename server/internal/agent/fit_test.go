package agent

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/shared/types"
)

func table(file string, names ...string) Table {
	table := Table{File: file}
	for _, name := range names {
		table.Columns = append(table.Columns, types.Column{Name: name, Type: types.Of(types.Float64)})
	}
	return table
}

func sceneText(request string, tables []Table) string {
	return newPrompter(Task{Scene: Scene{Request: request, Tables: tables}}, llm.Model{}).describeScene(sceneBudget)
}

func TestLargeFoldersFitAndKeepWhatIsAskedFor(t *testing.T) {
	// What the instructions leave of 3,000 tokens.
	const limit = 1950
	random := rand.New(rand.NewPCG(1, 2))
	from := func(letters string, length int) func() string {
		return func() string {
			name := make([]rune, length)
			for i := range name {
				name[i] = []rune(letters)[random.IntN(len([]rune(letters)))]
			}
			return string(name)
		}
	}
	for style, name := range map[string]func() string{
		"words":         func() string { return fmt.Sprintf("reading_%d_total", random.IntN(1000)) },
		"abbreviations": from("bcdfghjklmnpqrstvwxz", 8),
		"letters":       from("abcdefghijklmnopqrstuvwxyz", 8),
		"codes":         from("ABCDEFabcdef0123456789", 12),
		"chinese":       from("销售额客户订单数量日期城市鑫", 4),
	} {
		for _, width := range []int{5, 2000} {
			var tables []Table
			for i := range 200 {
				names := make([]string, 5)
				if i%50 == 0 {
					names = make([]string, width)
				}
				for i := range names {
					names[i] = name()
				}
				tables = append(tables, table(name()+".csv", names...))
			}
			tables[150].File = "deep/Q3 Ledger.csv"
			tables[150].Columns[width-1].Name = "NetAmount"
			tables[199] = table("export_77.csv", "client_id", "city")

			text := sceneText("sum the net amounts in q3 ledger by the clients' cities", tables)
			tokens := llmtest.Tokens(text)
			if tokens > limit || !strings.Contains(text, "NetAmount:float") || !strings.Contains(text, "export_77.csv: client_id:float, city:float") {
				t.Errorf("%s, %d wide: %d tokens in\n%.300s", style, width, tokens, text)
			}
		}
	}
}

func TestANamedFileBeatsItsLookalikes(t *testing.T) {
	var tables []Table
	for i := range 300 {
		tables = append(tables, table(fmt.Sprintf("store_%d/sales.csv", i), "day", "product", "quantity", "price"))
	}
	tables = append(tables, table("zz.csv", "k"))
	text := sceneText("join store_299/sales.csv with zz.csv", tables)
	if !strings.Contains(text, "store_299/sales.csv: day") || !strings.Contains(text, "zz.csv: k") {
		t.Error(text)
	}
}

func TestARequestCanSayThatThereIsNoHeader(t *testing.T) {
	text := sceneText("people.csv has no header; count its rows", []Table{table("people.csv", "Ada", "London"), table("other.csv", "id")})
	if strings.Contains(text, "Ada") || !strings.Contains(text, "other.csv: id") {
		t.Error(text)
	}
}
