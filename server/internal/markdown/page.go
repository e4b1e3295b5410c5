package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Page is a page of our own manual.
type Page struct {
	HTML     string
	Sections []Section
}

// Section is a heading and the Markdown up to the next.
type Section struct {
	Level       int
	ID, Heading string
	Text        string
}

// RenderPage renders a page. relink gives the address for a link to another page, or "" to leave only its text.
func RenderPage(source []byte, relink func(address string) string) Page {
	converter := goldmark.New(goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))
	document := converter.Parser().Parse(text.NewReader(source))
	var dropped []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch link, isLink := node.(*ast.Link); {
		case !entering:
		case isLink && outside.Match(link.Destination):
			markExternal(link)
		case isLink && relink(string(link.Destination)) != "":
			link.Destination = []byte(relink(string(link.Destination)))
		case isLink, node.Kind() == ast.KindImage:
			dropped = append(dropped, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range dropped {
		unwrap(node)
	}
	var html strings.Builder
	_ = converter.Renderer().Render(&html, source, document) // fails only if the writer does
	return Page{html.String(), sections(document, source)}
}

func sections(document ast.Node, source []byte) (found []Section) {
	start := 0
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		heading, ok := node.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		line := heading.Lines().At(0)
		if len(found) > 0 {
			found[len(found)-1].Text = string(bytes.TrimSpace(source[start : bytes.LastIndexByte(source[:line.Start], '\n')+1]))
		}
		id, _ := heading.AttributeString("id")
		start = line.Stop
		found = append(found, Section{
			Level: heading.Level, ID: string(id.([]byte)), Heading: strings.ReplaceAll(string(line.Value(source)), "`", ""),
		})
	}
	if len(found) > 0 {
		found[len(found)-1].Text = string(bytes.TrimSpace(source[start:]))
	}
	return found
}
