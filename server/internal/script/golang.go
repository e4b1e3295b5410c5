package script

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	gotoken "go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

func parseGo(code string) (*ast.File, []fault) {
	file, err := parser.ParseFile(gotoken.NewFileSet(), "main.go", code, parser.SkipObjectResolution)
	var faults []fault
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, each := range list {
			faults = append(faults, faultAt(code, each.Pos.Offset, "%s", each.Msg))
		}
	}
	return file, faults
}

func outlineGo(code string) *outline {
	file, faults := parseGo(code)
	if faults != nil {
		return &outline{Errors: faults}
	}
	return &outline{Entries: goEntries(file)}
}

// goTypes holds the types that a script declares.
type goTypes struct {
	declared map[string]ast.Expr
	// budget bounds the work on types that refer to each other many times over.
	budget int
}

func goEntries(file *ast.File) map[string][]param {
	types := &goTypes{declared: map[string]ast.Expr{}, budget: 10_000}
	ast.Inspect(file, func(node ast.Node) bool {
		if spec, ok := node.(*ast.TypeSpec); ok {
			types.declared[spec.Name.Name] = spec.Type
		}
		_, isFunction := node.(*ast.FuncDecl)
		return !isFunction
	})
	entries := map[string][]param{}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && (function.Name.Name == Main || function.Name.Name == Preprocessor) {
			entries[function.Name.Name] = types.fields(function.Type.Params, false, nil)
		}
	}
	return entries
}

func (g *goTypes) fields(list *ast.FieldList, inStruct bool, open []string) []param {
	params := []param{}
	for _, field := range list.List {
		tag := ""
		if field.Tag != nil {
			quoted, _ := strconv.Unquote(field.Tag.Value)
			tag = reflect.StructTag(quoted).Get("json")
		}
		renamed, options, _ := strings.Cut(tag, ",")
		for _, name := range field.Names {
			if !inStruct || name.IsExported() && tag != "-" {
				params = append(params, param{Name: cmp.Or(renamed, name.Name), Schema: g.schema(field.Type, open), HasDefault: strings.Contains(options, "omit")})
			}
		}
	}
	return params
}

func (g *goTypes) schema(expr ast.Expr, open []string) schema {
	if g.budget--; g.budget < 0 {
		return schema{}
	}
	switch t := expr.(type) {
	case *ast.StarExpr:
		inner := g.schema(t.X, open)
		inner.Nullable = true
		return inner
	case *ast.Ellipsis:
		return schema{Type: "array", Items: new(g.schema(t.Elt, open))}
	case *ast.ArrayType:
		if name, ok := t.Elt.(*ast.Ident); ok && name.Name == "byte" && t.Len == nil {
			return schema{Type: "string", ContentEncoding: "base64"}
		}
		return schema{Type: "array", Items: new(g.schema(t.Elt, open))}
	case *ast.MapType:
		return schema{Type: "object"}
	case *ast.StructType:
		return schema{Type: "object", Fields: g.fields(t.Fields, true, open)}
	case *ast.SelectorExpr:
		if t.Sel.Name == "Time" {
			return schema{Type: "string", Format: "date-time"}
		}
	case *ast.Ident:
		if declared, ok := g.declared[t.Name]; ok && !slices.Contains(open, t.Name) {
			return g.schema(declared, append(open, t.Name))
		}
		// Windmill gives a float no type.
		return schema{Type: map[string]string{"string": "string", "bool": "boolean", "int": "integer", "uint": "integer", "byte": "integer", "rune": "integer"}[strings.TrimRight(t.Name, "123468")]}
	}
	return schema{}
}
