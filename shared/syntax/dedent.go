package syntax

import "strings"

// Dedent takes the indentation of the first line of code from every line, as code in a string or a list item needs.
func Dedent(code string) string {
	lead := code[:len(code)-len(strings.TrimLeft(code, " \t\r\n"))]
	margin := lead[strings.LastIndexByte(lead, '\n')+1:]
	return strings.ReplaceAll("\n"+code, "\n"+margin, "\n")[1:]
}
