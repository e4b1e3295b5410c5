package copilot

import (
	"regexp"
	"strings"
)

const (
	editVerbs = `add|aggregate|append|build|calculate|cast|change|combine|compute|concat(enate)?|convert|create|de-?dup(e|licate)|delete|drop|exclude|export|extract|` +
		`fill|filter|fix|group|import|insert|join|keep|limit|load|lowercase|merge|parse|pivot|rank|read|remove|rename|reorder|replace|round|save|select|sort|split|` +
		`sum|trim|unpivot|update|uppercase|write`
	talkVerbs = `explain|describe|tell me|walk me|talk me|help me understand|clarify`
	// opening is what may come before a verb without changing its sense.
	opening = `^((please|now|ok(ay)?|then|also|and|next|just|great|thanks|hi|hey|(can|could|would|will) (you|we)|let['’]?s|i(['’]d| would) like( you)? to|i (want|need)( you)? to)[,.!]? )*`
)

var (
	quoted = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\B'[^']*'\\B")
	// english is evidence of the language, since "filter" and "is" are words of others too.
	english   = regexp.MustCompile(`\b(the|by|for|with|this|these|that|only|and|from|it|where|rows?|columns?|to|into|does|you|my|each|are|there|an|duplicates|nulls)\b|^\S+ \S+\.\w+|^\S+( \S+)?$`)
	notASCII  = regexp.MustCompile(`[^\PL[:ascii:]]`)
	editing   = regexp.MustCompile(opening + `(` + editVerbs + `) `)
	talking   = regexp.MustCompile(opening + `(` + talkVerbs + `)\b`)
	asking    = regexp.MustCompile(opening + `(why|what|which|who|where|when|how|is|are|was|were|does|did)\b`)
	polite    = regexp.MustCompile(`\b(can|could|would|will) (you|we)\b`)
	thenEdits = regexp.MustCompile(`([?.,;:!]|\b(and|then|please|you|so))\s+(` + editVerbs + `|make|do it)\b`)
	// doubtful are suggestions, verbs used as nouns, changes that are only wondered about, and requests for words.
	doubtful = regexp.MustCompile(`\b(how|what) about\b|\bwhy (not|don['’]?t)\b|\bwhat if\b|\bpossible\b|\b(a|any) way\b|\b(don['’]?t|do not|without) (chang|edit|touch|modif)|` +
		`^(` + editVerbs + `) (step|node|is|isn|was|are|does|doesn|didn|won|seems|looks|fail\w*|gives|produces|returns|keeps|drops|has|errors?|vs|or|up|me|us)\b|\b(summary|explanation|documentation|overview) (of|for)\b`)
	// aboutTheWork tells a question about the pipeline from one about the data, which may take new steps to answer.
	aboutTheWork = regexp.MustCompile(`^why\b|\b(steps?|nodes?|pipeline|flow|joins?|filter|columns?|nulls?|duplicates?|rows|errors?|fail\w*|means?|work|works|do|doing|happens?|difference)\b`)
)

// plainIntent returns Agent for a plain English instruction, Chat for a plain question, and "" for all else.
func plainIntent(request string) Mode {
	text := strings.Join(strings.Fields(strings.ToLower(quoted.ReplaceAllString(strings.ReplaceAll(request, wholePipeline, ""), "x"))), " ")
	switch {
	case notASCII.MatchString(text), !english.MatchString(text), doubtful.MatchString(text):
		return ""
	case editing.MatchString(text) && (!strings.Contains(text, "?") || polite.MatchString(text)):
		return Agent
	case thenEdits.MatchString(text):
		return ""
	case talking.MatchString(text), asking.MatchString(text) && aboutTheWork.MatchString(text):
		return Chat
	}
	return ""
}
