"""Runs the jobs that the server sends, one JSON line each. worker.go describes the exchange."""
import json
import os
import site
import sys

MARKER, HOME = b"\x1e" + sys.argv[2].encode(), os.getcwd()
CODE = os.path.join(HOME, "code", "")
requests = os.fdopen(os.dup(int(sys.argv[1])), "rb")
replies = os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
sys.stdout.reconfigure(line_buffering=True, write_through=False, errors="backslashreplace")
site.setquit()
sys.argv = ["main.py"]


def plain(value):
    """Returns the JSON form of a value that has none of its own."""
    if isinstance(value, (bytes, bytearray, memoryview)):
        import base64

        return base64.b64encode(value).decode()
    if hasattr(value, "collect_schema") and hasattr(value, "lazy"):
        return value.lazy().collect().to_dicts()
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return value.to_dict("records")
    for method in ("isoformat", "model_dump", "tolist", "to_list"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if hasattr(value, "_value_"):
        return value.value
    if isinstance(value, (set, frozenset, range, type({}.keys()), type({}.values()))) or hasattr(value, "__next__"):
        return list(value)
    return str(value)


def tidy(value):
    """Replaces the numbers and keys that JSON lacks."""
    if isinstance(value, float):
        return value if value - value == 0 else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, dict):
        return {key if key is None or isinstance(key, (str, int)) else str(plain(key)): tidy(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [tidy(item) for item in value]
    return tidy(plain(value))


def encode(value, strict=json.JSONEncoder(default=plain, allow_nan=False, separators=(",", ":")).encode):
    try:
        return strict(value)
    except (ValueError, TypeError):
        return strict(tidy(value))


def revive(value, hint):
    """Turns JSON into what a type hint asks for."""
    if value is None or hint is None:
        return value
    inner = [each for each in getattr(hint, "__args__", ()) if each is not type(None)]
    if len(inner) == 1:
        is_list = getattr(hint, "__origin__", None) is list
        return [revive(item, inner[0]) for item in value] if is_list and isinstance(value, list) else revive(value, inner[0])
    if not isinstance(hint, type):
        return value
    if hint is bytes and isinstance(value, str):
        import base64

        return base64.b64decode(value)
    if hint.__module__ == "datetime" and hint.__name__ in ("datetime", "date") and isinstance(value, str):
        return hint.fromisoformat(value[:10] if hint.__name__ == "date" else value.replace("Z", "+00:00"))
    if hasattr(hint, "__members__"):
        return hint(value)
    if isinstance(value, dict) and hasattr(hint, "model_validate"):
        return hint.model_validate(value)
    if isinstance(value, dict) and hasattr(hint, "__dataclass_fields__"):
        fields = hint.__dataclass_fields__
        return hint(**{name: revive(item, fields[name].type) for name, item in value.items() if name in fields})
    return value


def bind(function, given, names):
    """Matches arguments by name. Null asks for the default, and a missing one without a default is None."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = function.__code__
    params = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    defaults = dict(zip(reversed(params[: code.co_argcount]), reversed(function.__defaults__ or ())))
    defaults.update(function.__kwdefaults__ or {})
    bound = dict(given) if code.co_flags & 0x08 else {}
    for name in params:
        hint = function.__annotations__.get(name)
        if isinstance(hint, str):
            try:
                hint = eval(hint, names)
            except Exception:
                hint = None
        try:
            bound[name] = defaults.get(name) if given.get(name) is None else revive(given[name], hint)
        except (ValueError, TypeError) as error:
            raise ValueError(f"argument {name}: {error}") from None
    return [bound.pop(name) for name in params[: code.co_posonlyargcount]], bound


def load(request):
    sys.path.insert(0, CODE)
    if request.get("packages"):
        site.addsitedir(request["packages"])
    path = os.path.join(CODE, request["file"])
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def call(code, request):
    """Runs the script from its first line, so that nothing is left of the job before."""
    module = type(sys)(request["file"][:-3].replace("/", "."))
    module.__file__, module.__package__ = code.co_filename, module.__name__.rpartition(".")[0]
    for name in request.get("modules", ()):
        sys.modules.pop(name, None)
    sys.modules[module.__name__] = module
    exec(code, module.__dict__)
    function = getattr(module, request["entry"], None)
    if not callable(function):
        raise NameError(f"the script has no function {request['entry']}")
    positional, named = bind(function, request["args"], module.__dict__)
    result = function(*positional, **named)
    if hasattr(result, "__await__"):
        import asyncio

        result = asyncio.run(result)
    return result


def describe(error, request):
    import traceback

    trace = error.__traceback__
    while trace and not trace.tb_frame.f_code.co_filename.startswith(CODE):
        trace = trace.tb_next
    own = os.path.join(CODE, request["file"])
    lines = [line for frame, line in traceback.walk_tb(trace) if frame.f_code.co_filename == own]
    if isinstance(error, SyntaxError) and error.filename == own:
        lines.append(error.lineno or 0)
    stack = "".join(traceback.format_exception(type(error), error, trace)).replace(CODE, "")
    message = f"the script exited with status {error.code or 0}" if isinstance(error, SystemExit) else str(error)
    return {"name": type(error).__name__, "message": message.replace(CODE, ""), "stack": stack, "line": lines[-1] if lines else 0}


def set_environment(wanted):
    # wmill's client remembers these from its first use.
    if any(os.environ.get(name) != wanted.get(name) for name in ("WM_TOKEN", "WM_JOB_PATH")) and "wmill.client" in sys.modules:
        sys.modules["wmill.client"]._client = None
    current = dict(os.environ)
    for name in current.keys() - wanted.keys():
        del os.environ[name]
    for name, value in wanted.items() - current.items():
        os.environ[name] = value


def serve():
    base, code, pid = dict(os.environ), None, os.getpid()
    for line in requests:
        request = json.loads(line)
        set_environment({**base, **request["env"]})
        os.chdir(os.path.join(HOME, "job"))
        try:
            code = code or load(request)
            kind, reply = b"R", encode(call(code, request)).encode()
        except BaseException as error:
            kind, reply = b"E", encode(describe(error, request)).encode()
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        sys.stdout.flush()
        sys.stderr.flush()
        if os.getpid() != pid:  # the script forked
            os._exit(0)
        if len(reply) > 4000:
            with open(os.path.join(HOME, "reply"), "wb") as file:
                file.write(reply)
            reply = b""
        os.write(replies, MARKER + kind + reply + b"\n")


serve()
