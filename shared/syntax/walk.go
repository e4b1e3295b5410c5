package syntax

// Walk calls visit for node and, unless that returns false, for all within it, in
// source order. The names of attributes and keyword arguments are visited too.
func Walk(node Node, visit func(Node) bool) {
	if visit(node) {
		eachChild(node, func(child Node) { Walk(child, visit) })
	}
}

// TooDeep reports whether the tree under node has more levels than MaxDepth.
func TooDeep(node Node) bool { return deeperThan(node, MaxDepth) }

func deeperThan(node Node, limit int) bool {
	deeper := limit == 0
	eachChild(node, func(child Node) { deeper = deeper || deeperThan(child, limit-1) })
	return deeper
}

func eachChild(node Node, visit func(Node)) {
	switch node := node.(type) {
	case *Import:
		optional(node.From, visit)
		for _, imported := range node.Names {
			visit(imported.Name)
			optional(imported.As, visit)
		}
	case *Assign:
		visit(node.Target)
		visit(node.Value)
	case *Del:
		each(node.Names, visit)
	case *ExprStmt:
		visit(node.Value)
	case *BadStmt:
		each(node.Defines, visit)
	case *Format:
		each(node.Parts, visit)
	case *Styled:
		visit(node.Value)
	case *Slice:
		optional(node.From, visit)
		optional(node.To, visit)
		optional(node.Step, visit)
	case *List:
		each(node.Items, visit)
	case *Tuple:
		each(node.Items, visit)
	case *Dict:
		for _, entry := range node.Entries {
			optional(entry.Key, visit)
			visit(entry.Value)
		}
	case *Paren:
		visit(node.Inner)
	case *Attr:
		visit(node.Of)
		visit(node.Name)
	case *Call:
		visit(node.Func)
		for _, arg := range node.Args {
			optional(arg.Name, visit)
			visit(arg.Value)
		}
	case *Index:
		visit(node.Of)
		visit(node.Key)
	case *Unary:
		visit(node.Operand)
	case *Binary:
		visit(node.Left)
		visit(node.Right)
	case *BadExpr:
		optional(node.Partial, visit)
	}
}

func each[N Node](nodes []N, visit func(Node)) {
	for _, node := range nodes {
		visit(node)
	}
}

func optional[N interface {
	Node
	comparable
}](node N, visit func(Node)) {
	var missing N
	if node != missing {
		visit(node)
	}
}
