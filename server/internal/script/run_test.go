package script

import (
	"runtime"
	"strings"
	"testing"

	"headrace/server/internal/testprog"
)

const bigIntegers = `{"n":9223372036854775807,"any":{"deep":[-9007199254740993,1.5,"12345678901234567890"]}}`

// languageCase holds the same few scripts in each language.
type languageCase struct {
	language string
	// echo logs "hello" and returns its arguments n and any, then the variable STEP as its first line read it, then its default.
	echo string
	// failing raises "no luck" on line 4, as an error called name.
	failing, name string
	// preprocessor returns its event's kind.
	preprocessor string
}

func languageCases() []languageCase {
	typeScript := languageCase{
		echo: `const step = process.env.STEP ?? null;
export async function main(n: bigint, any: any, word = "plain") { console.log("hello"); return [n, any, step, word] }`,
		failing: "type Unused = {\n a: string }\nexport function main() {\n  throw new RangeError('no luck')\n}", name: "RangeError",
		preprocessor: "export const preprocessor = async (event: any) => event.kind",
	}
	bun, node := typeScript, typeScript
	bun.language, node.language = "bun", "node"
	return []languageCase{bun, node, {
		language: Python,
		echo: `import os
step = os.environ.get("STEP")
async def main(n: int, any, word="plain"):
    print("hello")
    return n, any, step, word`,
		failing: "\n\ndef main():\n    raise ValueError('no luck')", name: "ValueError",
		preprocessor: "def preprocessor(event): return event['kind']",
	}, {
		language: PHP,
		echo: `<?php define("STEP", getenv("STEP") ?: null);
function main(int $n, $any, string $word = "plain") { echo "hello\n"; return [$n, $any, STEP, $word]; }`,
		failing: "<?php\n\nfunction main() {\n  throw new RangeException('no luck');\n}", name: "RangeException",
		preprocessor: "<?php function preprocessor(object $event) { return $event->kind; }",
	}, {
		language: Go,
		echo: `package inner
import ("cmp"; "fmt"; "os")
var step = os.Getenv("STEP")
func main(n int64, any map[string]interface{}, word string) (interface{}, error) {
	fmt.Println("hello")
	if step == "" { return []interface{}{n, any, nil, "plain"}, nil }
	return []interface{}{n, any, step, cmp.Or(word, "plain")}, nil
}`,
		failing: "package inner\n\nfunc main() (int, error) {\n\tpanic(\"no luck\")\n}", name: "panic",
		preprocessor: "package main\nfunc preprocessor(event struct{ Kind string }) (string, error) { return event.Kind, nil }",
	}}
}

func TestLanguages(t *testing.T) {
	testprog.ShareGoCache(t)
	for _, c := range languageCases() {
		t.Run(c.language, func(t *testing.T) {
			s := newSession(t, c.language)
			for _, step := range []string{`"a"`, `"b"`, "null"} {
				var log strings.Builder
				job := jobOf(c.language, c.echo, strings.Replace(bigIntegers, "{", `{"extra": 1, "word": null,`, 1))
				if job.Log = &log; step != "null" {
					job.Env = map[string]string{"STEP": step[1:2]}
				}
				expect(t, s, job, `[9223372036854775807,{"deep":[-9007199254740993,1.5,"12345678901234567890"]},`+step+`,"plain"]`)
				if log.String() != "hello\n" {
					t.Errorf("the log is %q", log.String())
				}
			}
			long := `"` + strings.Repeat("x", 200_000) + `"`
			expect(t, s, jobOf(c.language, c.echo, `{"n":1,"any":{"a":`+long+`}}`), `[1,{"a":`+long+`},null,"plain"]`)

			failure := expectFailure(t, s, jobOf(c.language, c.failing, ""), "no luck")
			if failure.Name != c.name || failure.Line != 4 || !strings.Contains(failure.Stack, "main.") || strings.Contains(failure.Stack, "worker") {
				t.Errorf("got %s on line %d:\n%s", failure.Name, failure.Line, failure.Stack)
			}

			job := jobOf(c.language, c.preprocessor, `{"event": {"kind": "webhook"}}`)
			job.Entry = Preprocessor
			expect(t, s, job, `"webhook"`)
		})
	}
}

func TestValues(t *testing.T) {
	const args = `{"when": "2024-02-29T21:05:00Z", "data": "aGk=", "color": "red"}`
	for language, c := range map[string][2]string{
		Python: {`from datetime import datetime
import enum
class Color(enum.Enum):
    RED = "red"
def main(when: datetime | None, data: bytes, color: Color, missing, **rest):
    return [when.day, when, data + b"!", color.name, missing, float("nan"), {when.date(): {1}}, rest]`,
			`[29,"2024-02-29T21:05:00+00:00","aGkh","RED",null,null,{"2024-02-29":[1]},{}]`},
		TypeScript: {`export function main(when: Date, data: Uint8Array, missing?: string) {
  return [when.getUTCDate(), when, data, missing, NaN, new Set([1]), new Map([["a", 2n ** 70n]])] }`,
			`[29,"2024-02-29T21:05:00.000Z","aGk=",null,null,[1],{"a":1180591620717411303424}]`},
		PHP: {`<?php enum Color: string { case Red = "red"; }
function main(DateTime $when, Color $color, ?int $missing) { return [$when->format("d"), $color->name, $missing]; }`, `["29","Red",null]`},
	} {
		t.Run(language, func(t *testing.T) { expect(t, newSession(t, language), jobOf(language, c[0], args), c[1]) })
	}
}

func TestPythonAsItIsWritten(t *testing.T) {
	s := newSession(t, Python)
	expect(t, s, jobOf(Python, `from __future__ import annotations
import dataclasses, decimal
def logged(f):
    return lambda *args, **named: f(*args, **named)
@dataclasses.dataclass
class Line:
    price: decimal.Decimal
@logged
def main(lines: tuple[Line, ...]):
    return [(line.price * 3 for line in lines), float("nan")]`, `{"lines": [{"price": "1.10"}], "extra": 1}`), `[["3.30"],null]`)
	if runtime.GOOS == "linux" {
		expect(t, s, jobOf(Python, `import multiprocessing
def square(n): return n * n
def main():
    with multiprocessing.get_context("fork").Pool(2) as pool: return pool.map(square, [2, 3])`, ""), "[4,9]")
	}
}

func TestTypeScriptAsItIsWritten(t *testing.T) {
	const code = "export default async function* main(n: number) { yield n / 1e19; yield new Uint8Array([104]).buffer; yield new Float32Array([0.5]) }"
	expect(t, newSession(t, TypeScript), jobOf(TypeScript, code, `{"n": 100000000000000000000}`), `[10,"aA==",[0.5]]`)
}

func TestBash(t *testing.T) {
	s := newSession(t, Bash)
	const params = "a=\"$1\"\nb=\"${2:-two words}\"\n"
	expect(t, s, jobOf(Bash, params+"echo first; echo \"$a $b\"; echo; echo warning >&2", `{"a": "$(id) '"}`), `"$(id) ' two words"`)
	expect(t, s, jobOf(Bash, params+"printf '{\"n\":\\n%s}\\n' $a >result.json", `{"a": 9223372036854775807}`), "{\"n\":\n9223372036854775807}")
	expectFailure(t, s, jobOf(Bash, "echo oops >result.json", ""), "does not hold JSON")
	if failure := expectFailure(t, s, jobOf(Bash, "\necho why >&2\nfalse\necho unreached", ""), "exit status 1: why"); failure.Line != 3 {
		t.Errorf("failed on line %d: %s", failure.Line, failure.Stack)
	}
}

func TestImports(t *testing.T) {
	for _, c := range []struct{ language, main, near, far string }{{
		Python, "from .near import twice\nfrom f.other import far\ndef main(): return twice(far.N)",
		"from ..other.far import N\ndef twice(n): return n + N", "N = 21",
	}, {
		"node", "import { twice } from './near.ts'\nimport { N } from '/f/other/far'\nexport function main() { return twice(N) }",
		"import { N } from '../other/far'\nexport const twice = (n: number) => n + N", "export const N = await 21",
	}} {
		t.Run(c.language, func(t *testing.T) {
			r := newRuntime(t, c.language, Config{})
			scripts := map[string]string{"f/team/near": c.near, "f/other/far": c.far}
			job := jobOf(c.language, c.main, "")
			job.Path, job.Imports = "f/team/job", importerOf(scripts)
			expect(t, r.Session(SessionOptions{}), job, "42")

			scripts["f/other/far"] = strings.Replace(c.far, "21", "1", 1)
			expect(t, r.Session(SessionOptions{}), job, "2")

			delete(scripts, "f/team/near")
			if failure := expectFailure(t, r.Session(SessionOptions{}), job, "script at f/team/near"); failure.Line != 1 {
				t.Errorf("failed on line %d", failure.Line)
			}
		})
	}
}

func TestProcessServesOneRunAndOneCode(t *testing.T) {
	r := newRuntime(t, Python, Config{KeepSpares: true})
	job := jobOf(Python, `import os
def main():
    assert os.listdir() == []
    open("left", "w").close()
    return os.getpid()`, "")
	first, second := r.Session(SessionOptions{}), r.Session(SessionOptions{})
	pid := result(t, first, job)
	expect(t, first, job, pid)
	other := job
	other.Code += "\n"
	if result(t, second, job) == pid || result(t, first, other) == pid {
		t.Error("a process served another run, or other code")
	}
	first.Release()
	if result(t, first, job) == pid {
		t.Error("a released process went on")
	}
}

func TestMissingRuntime(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	r := New(Config{CacheDir: t.TempDir()})
	defer r.Close()
	s := r.Session(SessionOptions{})
	expectFailure(t, s, jobOf(PHP, "<?php", ""), "PHP is not installed: install it with `apt install php-cli`")
	expectFailure(t, s, jobOf("rust", "", ""), `scripts in "rust" are not supported`)
	if first := r.Available()[0]; !strings.Contains(first.Missing, "nodejs.org") {
		t.Errorf("got %+v", first)
	}
}
