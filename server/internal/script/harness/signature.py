"""A script whose main reads another script's parameters and imports from its syntax tree, without running it."""
import ast
import sys
import warnings

SIMPLE = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "float": {"type": "number"},
    "bool": {"type": "boolean"},
    "bytes": {"type": "string", "contentEncoding": "base64"},
    "datetime": {"type": "string", "format": "date-time"},
    "date": {"type": "string", "format": "date"},
    **dict.fromkeys(("Decimal", "UUID", "Path", "time"), {"type": "string"}),
    **dict.fromkeys(("dict", "Dict", "Mapping"), {"type": "object"}),
    **dict.fromkeys(("list", "List", "Sequence", "set", "Set", "frozenset", "tuple", "Tuple", "Iterable"), {"type": "array"}),
    **dict.fromkeys(("Any", "any", "object", ""), {}),
}


def name_of(node):
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "id", None) or getattr(node, "attr", "")


def is_json(value):
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_json(item) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return all(map(is_json, value))
    return value is None or isinstance(value, (str, int, float))


class Module:
    def __init__(self, tree):
        self.classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        self.values = {name_of(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
        for node in tree.body:
            if isinstance(node, ast.AnnAssign) or type(node).__name__ == "TypeAlias":
                self.values[name_of(getattr(node, "target", None) or node.name)] = node.value

    def constant(self, node):
        """Returns a list of the node's value, or an empty one if only running would tell."""
        if isinstance(node, ast.Name):
            node = self.values.get(node.id)
        elif isinstance(node, ast.Attribute) and name_of(node.value) in self.classes:
            node = Module(self.classes[name_of(node.value)]).values.get(node.attr)
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            return []
        return [value] if is_json(value) else []

    def choices(self, nodes):
        values = [value for node in nodes for value in self.constant(node)]
        kinds = {type(value).__name__ for value in values if value is not None}
        schema = SIMPLE.get(kinds.pop(), {}) if len(kinds) == 1 else {}
        return {**schema, "enum": [value for value in values if value is not None], "nullable": None in values}

    def union(self, nodes, seen):
        kinds = [self.schema(node, seen) for node in nodes if not (isinstance(node, ast.Constant) and node.value is None)]
        nullable = len(kinds) < len(nodes) or any(kind.get("nullable") for kind in kinds)
        types = {kind.get("type") for kind in kinds}
        whole = kinds[0] if len(kinds) == 1 else {"type": "number"} if types == {"integer", "number"} else {}
        if len(kinds) > 1 and len(types) == 1 and all("enum" in kind for kind in kinds):
            whole = {**kinds[0], "enum": [value for kind in kinds for value in kind["enum"]]}
        return {**whole, "nullable": nullable}

    def schema(self, node, seen=()):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            try:
                return self.schema(ast.parse(node.value, mode="eval").body, seen)
            except SyntaxError:
                return {}
        if isinstance(node, ast.BinOp):
            return self.union([node.left, node.right], seen)
        if isinstance(node, ast.Subscript):
            return self.generic(name_of(node.value), getattr(node.slice, "elts", [node.slice]) or [None], seen)
        return self.named(name_of(node), seen)

    def generic(self, name, inner, seen):
        if name == "Literal":
            return self.choices(inner)
        if name in ("Optional", "Union"):
            return self.union(inner + [ast.Constant(None)] * (name == "Optional"), seen)
        if name == "Annotated":
            return self.schema(inner[0], seen)
        if SIMPLE.get(name) == {"type": "array"} and len(inner) == 1:
            return {"type": "array", "items": self.schema(inner[0], seen)}
        return SIMPLE.get(name, {})

    def named(self, name, seen):
        if name in SIMPLE or name in seen:
            return SIMPLE.get(name, {"type": "object"})
        seen = (*seen, name)
        value = self.values.get(name)
        if isinstance(value, ast.Call) and name_of(value) == "NewType" and value.args:
            value = value.args[-1]
        if isinstance(value, (ast.Subscript, ast.BinOp, ast.Name)):
            aliased = self.schema(value, seen)
            if aliased.get("type") != "object":
                return aliased
        if declared := self.classes.get(name):
            kinds = {name_of(node) for node in declared.bases + declared.decorator_list}
            if kinds & {"Enum", "StrEnum", "IntEnum"}:
                return self.choices(Module(declared).values.values())
            if kinds & {"dataclass", "BaseModel"}:
                fields = [node for node in declared.body if isinstance(node, ast.AnnAssign)]
                return {"type": "object", "fields": [self.param(name_of(f.target), f.annotation, f.value, seen) for f in fields]}
        return {"type": "object", "resource": name}

    def param(self, name, hint, default, seen=()):
        param = {"name": name, "schema": self.schema(hint, seen), "hasDefault": default is not None, "typed": hint is not None}
        for value in self.constant(default) if default else ():
            param["default"] = value
        return param

    def params(self, args):
        positional = args.posonlyargs + args.args
        defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults + args.kw_defaults
        return [self.param(arg.arg, arg.annotation, default) for arg, default in zip(positional + args.kwonlyargs, defaults)]


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found = [(alias.name, 0, []) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found = [(node.module or "", node.level, [alias.name for alias in node.names])]
        else:
            continue
        for module, level, names in found:
            if level or module.partition(".")[0] not in sys.stdlib_module_names:
                yield {"module": module, "level": level, "names": names, "line": node.lineno}


def main(code):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code.lstrip("\ufeff"))
            compile(tree, "main.py", "exec", dont_inherit=True)  # finds a misplaced return or await
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        place = {"line": getattr(error, "lineno", 0) or 1, "column": getattr(error, "offset", 0) or 1}
        return {"errors": [{"message": getattr(error, "msg", None) or str(error) or "the code is nested too deeply", **place}]}
    module = Module(tree)
    entries = [node for node in tree.body if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    return {
        "entries": {node.name: module.params(node.args) for node in entries if node.name in ("main", "preprocessor")},
        "imports": list(imports(tree)),
    }
