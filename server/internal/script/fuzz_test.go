package script

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// wantSchema holds that parameters make a schema, in which each has its place.
func wantSchema(t *testing.T, params []param) {
	whole := schema{Type: "object", Fields: append([]param{}, params...)}.settle()
	if _, err := json.Marshal(whole); err != nil {
		t.Fatal(err)
	}
	if names := slices.Sorted(maps.Keys(whole.Properties)); !slices.Equal(names, slices.Sorted(slices.Values(whole.Order))) {
		t.Fatalf("the fields %q are in the order %q", names, whole.Order)
	}
}

func FuzzTypeScriptSignature(f *testing.F) {
	f.Add("type Size = 'a' | 'b'; enum E { A, B = `x` }\ninterface P extends Q { n?: Array<Size> | null; p: P }\nconst d = -1_0\n" +
		"export async function main(p: P, e: E = E.A, { a }: { a: Date }, n = d, o = { k: [/}/, `${1}`] }) {}")
	f.Add("export const main = wrap<A, B>(async (a: Record<string, Postgresql>, ...rest: number[]) => a < 1)\nexport { main as preprocessor }")
	f.Add("export function main(deep = " + strings.Repeat("[", 64) + strings.Repeat("]", 64) + ") {}")
	f.Fuzz(func(t *testing.T, code string) {
		for _, params := range outlineTypeScript(code).Entries {
			wantSchema(t, params)
		}
	})
}

// FuzzSQL also holds that statements lie in order, and that what is bound is JSON.
func FuzzSQL(f *testing.F) {
	languages := slices.Sorted(maps.Keys(dialects))
	for i := range languages {
		f.Add(uint8(i), "-- $1 a = x\n-- ? b (int[]) = [1]\n-- :c (bool) = TRUE\n-- @P1 d\n-- @e (array<int64>)\n-- $f (blob)\n"+
			"SELECT $1::date, ?, :c, @P1, @e, $f, ';' /* ; */; CREATE TRIGGER t BEGIN SELECT $q$;$q$; END; SELECT 2")
	}
	f.Fuzz(func(t *testing.T, which uint8, code string) {
		language := languages[int(which)%len(languages)]
		parsed, done := parseSQL(language, code), 0
		for _, each := range parsed.statements {
			if each.start < done || each.end <= each.start {
				t.Fatalf("the statements are %v", parsed.statements)
			}
			done = each.end
			_, args := parsed.bind(language, code, each, nil)
			for _, arg := range args {
				if !json.Valid(arg.Value) {
					t.Fatalf("%s is bound to %s", arg.Name, arg.Value)
				}
			}
		}
		wantSchema(t, outlineSQL(language, code).Entries[Main])
	})
}

// FuzzBashSignature also holds that a parameter's place is the number that the script reads.
func FuzzBashSignature(f *testing.F) {
	f.Add("a=\"$1\" # first\r\nexport b=\"${2:-x y}\"\nc=\"${4:-$HOME}\"\n")
	f.Add("a=\"$1\"\na=\"$2\"")
	f.Fuzz(func(t *testing.T, code string) {
		params := bashParams(code)
		for i, each := range params {
			if number := strconv.Itoa(i + 1); !strings.Contains(code, each.Name+`="$`+number) && !strings.Contains(code, each.Name+`="${`+number) {
				t.Fatalf("%s is not argument %s", each.Name, number)
			}
		}
		wantSchema(t, params)
	})
}

func FuzzGraphQLSignature(f *testing.F) {
	f.Add("# (\n\"\"\"doc\"\"\" query Q($id: ID!, $tags: [String!] = [\"a\"] @x $n: Int = -1) { a(id: $id) { b } }")
	f.Fuzz(func(t *testing.T, code string) { wantSchema(t, outlineGraphQL(code).Entries[Main]) })
}

// FuzzSourceMap holds that each place in what esbuild writes leads back into the text that it was given.
func FuzzSourceMap(f *testing.F) {
	f.Add("enum E { A }\nexport const main = (é: string) =>\n  `${é}`.repeat(E.A)")
	f.Fuzz(func(t *testing.T, code string) {
		built := api.Transform(code, api.TransformOptions{Loader: api.LoaderTS, Sourcemap: api.SourceMapExternal})
		for _, origins := range decodeSourceMap(built.Map) {
			for _, each := range origins {
				if min(each.from, each.line, each.column) < 0 || each.line+each.column > len(code) {
					t.Fatalf("%+v is outside the text", each)
				}
			}
		}
	})
}
