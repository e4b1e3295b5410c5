package agent

import (
	"regexp"
	"strings"
)

// Block is a fenced part of a reply.
type Block struct {
	// Label is the first word after the opening fence, and Text what lies between the fences.
	Label, Text string
	// Whole is the block with its fences.
	Whole string
}

var openingFence = regexp.MustCompile("^ {0,3}(`{3,})[ \t]*([^`\\s]*)[^`]*$")

// Blocks splits a reply in any language into its fenced blocks and the words around them.
// As in Markdown, a longer fence may hold shorter ones, and the last may be left open.
func (r Reply) Blocks() (blocks []Block, words string) {
	var prose, inside []string
	var fence, label string
	for line := range strings.SplitSeq(r.Text.String(), "\n") {
		switch opening := openingFence.FindStringSubmatch(line); {
		case fence == "" && opening != nil:
			fence, label, inside = opening[1], opening[2], []string{line}
		case fence == "":
			prose = append(prose, line)
		case opening != nil && opening[2] == "" && len(opening[1]) >= len(fence):
			blocks, fence = append(blocks, Block{label, strings.Join(inside[1:], "\n"), strings.Join(append(inside, line), "\n")}), ""
		default:
			inside = append(inside, line)
		}
	}
	if fence != "" {
		// Some models close a block at the end of its last line.
		text, _, _ := strings.Cut(strings.Join(inside[1:], "\n")+"\n", fence+"\n")
		blocks = append(blocks, Block{label, strings.TrimSuffix(text, "\n"), strings.Join(inside, "\n")})
	}
	return blocks, strings.TrimSpace(strings.Join(prose, "\n"))
}

// Bare returns the reply's last fenced block, or all of a reply that has none.
func (r Reply) Bare() string {
	blocks, words := r.Blocks()
	if len(blocks) == 0 {
		return words
	}
	return blocks[len(blocks)-1].Text
}
