package flowedit

import (
	"strings"
	"testing"
)

func TestARenameFollowsPatterns(t *testing.T) {
	for code, want := range map[string]string{
		`const {a} = results; a`:                                 `const {"new name": a} = results; a`,
		`const {b: {a}, a: x = f(1, a), ...rest} = results`:      `const {b: {a}, "new name": x = f(1, a), ...rest} = results`,
		`let {'a': x, b} = results, {a} = results.b`:             `let {"new name": x, b} = results, {a} = results.b`,
		`const {[a]: x, b = {a: 1}} = results; ({a}) == results`: `const {[a]: x, b = {a: 1}} = results; ({a}) == results`,
	} {
		if got := renameMembers(code, results, strings.NewReplacer("a", "new name").Replace); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
