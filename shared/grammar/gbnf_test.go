package grammar

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// node is a parsed GBNF expression: a literal, a class, a rule's name, a choice or a sequence.
type node struct {
	text, rule  string
	class       *regexp.Regexp
	any, all    []*node
	least, most int
}

type gbnf map[string]*node

var token = regexp.MustCompile(`"(\\.|[^"\\])*"|\[(\\.|[^\]\\])*\]|\{\d+(,\d+)?\}|[\w-]+|\S`)

func parse(t *testing.T, text string) gbnf {
	t.Helper()
	g := gbnf{}
	for line := range strings.Lines(text) {
		name, body, _ := strings.Cut(line, " ::= ")
		tokens := token.FindAllString(body, -1)
		g[name] = parseChoice(t, &tokens)
	}
	return g
}

func parseChoice(t *testing.T, tokens *[]string) *node {
	choice := &node{any: []*node{{least: 1, most: 1}}, least: 1, most: 1}
	for len(*tokens) > 0 {
		word, sequence := (*tokens)[0], choice.any[len(choice.any)-1]
		*tokens = (*tokens)[1:]
		item := &node{least: 1, most: 1}
		switch word[0] {
		case ')':
			return choice
		case '|':
			choice.any = append(choice.any, item)
			continue
		case '?', '{':
			last := sequence.all[len(sequence.all)-1]
			bounds := strings.Split(strings.Trim(strings.Replace(word, "?", "0,1", 1), "{}"), ",")
			last.least, _ = strconv.Atoi(bounds[0])
			last.most, _ = strconv.Atoi(bounds[len(bounds)-1])
			continue
		case '(':
			item = parseChoice(t, tokens)
		case '[':
			item.class = regexp.MustCompile("^" + word)
		case '"':
			var err error
			if item.text, err = strconv.Unquote(word); err != nil {
				t.Fatalf("%s: %v", word, err)
			}
		default:
			item.rule = word
		}
		sequence.all = append(sequence.all, item)
	}
	return choice
}

func (g gbnf) accepts(text string) bool {
	type visit struct {
		n  *node
		at int
	}
	known := map[visit]map[int]bool{}
	var ends func(n *node, at int) map[int]bool
	step := func(from map[int]bool, next func(at int) map[int]bool) map[int]bool {
		to := map[int]bool{}
		for at := range from {
			for end := range next(at) {
				to[end] = true
			}
		}
		return to
	}
	once := func(n *node, at int) map[int]bool {
		reached := map[int]bool{at: true}
		switch {
		case n.rule != "":
			return ends(g[n.rule], at)
		case n.class != nil && n.class.MatchString(text[at:]):
			return map[int]bool{at + len(n.class.FindString(text[at:])): true}
		case n.class != nil, !strings.HasPrefix(text[at:], n.text):
			return nil
		case n.text != "":
			return map[int]bool{at + len(n.text): true}
		case n.any != nil:
			reached = map[int]bool{}
			for _, option := range n.any {
				for end := range ends(option, at) {
					reached[end] = true
				}
			}
		}
		for _, part := range n.all {
			reached = step(reached, func(at int) map[int]bool { return ends(part, at) })
		}
		return reached
	}
	ends = func(n *node, at int) map[int]bool {
		if known[visit{n, at}] == nil {
			all, reached := map[int]bool{}, map[int]bool{at: true}
			for times := 0; times <= n.most && len(reached) > 0; times++ {
				for end := range reached {
					if times >= n.least {
						all[end] = true
					}
				}
				if times < n.most {
					reached = step(reached, func(at int) map[int]bool { return once(n, at) })
				}
			}
			known[visit{n, at}] = all
		}
		return known[visit{n, at}]
	}
	return ends(g["root"], 0)[len(text)]
}

// write adds a random sentence, or gives up if it grows long.
func (g gbnf) write(n *node, random *rand.Rand, out *strings.Builder) {
	times := n.least
	for times < n.most && (random.IntN(5) == 0 || n.class != nil && times < 4) {
		times++
	}
	for ; times > 0 && out.Len() < longestSentence; times-- {
		out.WriteString(n.text)
		switch {
		case n.rule != "":
			g.write(g[n.rule], random, out)
		case n.any != nil:
			// Earlier options are the plainer ones.
			g.write(n.any[random.IntN(1+random.IntN(len(n.any)))], random, out)
		case n.class != nil:
			const letters = "ghjkmqvwxz0123456789"
			letter := ""
			for !n.class.MatchString(letter) {
				letter = letters[random.IntN(len(letters)):][:1]
			}
			out.WriteString(letter)
		}
		for _, part := range n.all {
			g.write(part, random, out)
		}
	}
}

const longestSentence = 400
