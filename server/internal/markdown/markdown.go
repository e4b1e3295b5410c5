// Package markdown renders a model's Markdown as HTML that is safe to put in a page,
// and writes names into Markdown so that they stay text.
package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"headrace/shared/diag"
)

// converter has no parser for raw HTML, so a tag is shown as it was written.
var converter = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithASTTransformers(util.Prioritized(linkGuard{}, 0)),
	)),
	goldmark.WithExtensions(extension.Strikethrough, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
)

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

// Render returns source as HTML. Its parts that came from data are never read as Markdown,
// and never become part of an address, where a click would send them.
func Render(source diag.Text, names Names) string {
	marked, cells := setAside(source)
	var page strings.Builder
	_ = converter.Convert([]byte(marked), &page) // fails only if the writer does
	return cells.fill(names.link(page.String()))
}

// outside and ManualLink match the only addresses that a link may have.
var outside = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

// ManualLink begins the address of a page of the manual, within the UI.
const ManualLink = "#/manual/"

// linkGuard leaves only the text of images and of unsafe links, and marks the other links.
type linkGuard struct{}

func (linkGuard) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	var unsafe []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var address []byte
		switch link := node.(type) {
		case *ast.Link:
			address, link.Title = link.Destination, nil
		case *ast.AutoLink:
			address = link.URL(reader.Source())
		case *ast.Image:
		default:
			return ast.WalkContinue, nil
		}
		inside := bytes.HasPrefix(address, []byte(ManualLink))
		if !inside && !outside.Match(address) || bytes.Contains(address, []byte(cellStart)) {
			unsafe = append(unsafe, node)
		}
		if !inside {
			markExternal(node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range unsafe {
		if link, ok := node.(*ast.AutoLink); ok {
			node.Parent().InsertBefore(node.Parent(), node, ast.NewString(link.Label(reader.Source())))
		}
		unwrap(node)
	}
}

func markExternal(link ast.Node) {
	link.SetAttributeString("class", "external")
	link.SetAttributeString("target", "_blank")
	link.SetAttributeString("rel", "noopener noreferrer nofollow")
}

// unwrap puts a node's children in its place.
func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}
