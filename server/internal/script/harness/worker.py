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
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):
        return dict(value)
    return list(value) if hasattr(value, "__iter__") and hasattr(value, "__len__") or hasattr(value, "__next__") else str(value)


def tidy(value, convert):
    """Replaces the numbers and keys that JSON lacks."""
    if isinstance(value, float):
        return value if value - value == 0 else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, dict):
        return {key if key is None or isinstance(key, (str, int)) else str(plain(key)): tidy(item, convert) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [tidy(item, convert) for item in value]
    return tidy(convert(value), convert)


def encode(value):
    converted = {}  # since a generator can be read only once

    def convert(item):
        if id(item) not in converted:
            converted[id(item)] = item, plain(item)
        return converted[id(item)][1]

    strict = json.JSONEncoder(default=convert, allow_nan=False, separators=(",", ":")).encode
    try:
        return strict(value)
    except (ValueError, TypeError) as error:
        if str(error).startswith("Circular"):
            raise ValueError("the result contains itself, so it has no JSON form") from None
    return strict(tidy(value, convert))


def revive(value, hint, names):
    """Turns JSON into what a type hint asks for. A hint that is text is read among names."""
    if isinstance(hint, str):
        try:
            hint = eval(hint, names)
        except Exception:
            return value
    if value is None or hint is None:
        return value
    origin = getattr(hint, "__origin__", hint)
    if getattr(origin, "_name", None) == "Literal":
        return value
    inner = [each for each in getattr(hint, "__args__", ()) if each not in (type(None), ...)]
    if origin in (list, set, frozenset, tuple) and isinstance(value, list):
        return origin(revive(item, inner[0], names) for item in value) if len(inner) == 1 else origin(value)
    if origin is dict and isinstance(value, dict) and len(inner) == 2:
        return {key: revive(item, inner[1], names) for key, item in value.items()}
    if len(inner) == 1:
        return revive(value, inner[0], names)
    if not isinstance(hint, type):
        return value
    if hint is bytes and isinstance(value, str):
        import base64

        return base64.b64decode(value)
    if hint.__module__ == "datetime" and hint.__name__ in ("datetime", "date", "time") and isinstance(value, str):
        return hint.fromisoformat(value[:10] if hint.__name__ == "date" else value.replace("Z", "+00:00"))
    if hint.__name__ in ("Decimal", "UUID", "Path") and isinstance(value, (str, int, float)):
        return hint(str(value))
    if hasattr(hint, "__members__"):
        return hint(value)
    if isinstance(value, dict) and hasattr(hint, "model_validate"):
        return hint.model_validate(value)
    if isinstance(value, dict) and hasattr(hint, "__dataclass_fields__"):
        fields = hint.__dataclass_fields__
        return hint(**{name: revive(item, fields[name].type, names) for name, item in value.items() if name in fields})
    return value


def undecorated(function, name, depth=8):
    """Finds the function that was defined as name, even behind a decorator that does not use functools.wraps."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    if getattr(getattr(function, "__code__", None), "co_name", None) == name:
        return function
    for cell in depth and getattr(function, "__closure__", None) or ():
        try:
            if found := undecorated(cell.cell_contents, name, depth - 1) if callable(cell.cell_contents) else None:
                return found
        except ValueError:  # the cell is empty
            pass


def bind(function, given, names):
    """Matches arguments by name. Null asks for the default, and a missing one without a default is None."""
    code = function.__code__
    params = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    defaults = dict(zip(reversed(params[: code.co_argcount]), reversed(function.__defaults__ or ())))
    defaults.update(function.__kwdefaults__ or {})
    bound = dict(given) if code.co_flags & 0x08 else {}
    for name in params:
        hint = function.__annotations__.get(name)
        try:
            bound[name] = defaults.get(name) if given.get(name) is None else revive(given[name], hint, names)
        except (ValueError, TypeError, ArithmeticError) as error:
            raise ValueError(f"argument {name}: {error}") from None
    return [bound.pop(name) for name in params[: code.co_posonlyargcount]], bound


def allow_pools():
    """Gives multiprocessing its locks in shared memory, since the sandbox withholds /dev/shm. Only a fork inherits them."""
    import _multiprocessing

    named = _multiprocessing.SemLock

    class SemLock(named):
        memory = []

        def __new__(cls, kind, value, maxvalue, name, unlink):
            if not unlink or not name.startswith("/mp-"):
                return named(kind, value, maxvalue, name, unlink)
            import ctypes
            import mmap

            cls.memory.append(mmap.mmap(-1, 64))
            address = ctypes.addressof(ctypes.c_char.from_buffer(cls.memory[-1]))
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
            return named._rebuild(address, kind, maxvalue, None)

    _multiprocessing.SemLock = SemLock


def load(request):
    if sys.platform == "linux":
        allow_pools()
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
    positional, named = bind(undecorated(function, request["entry"]) or function, request["args"], module.__dict__)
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
    has_status = isinstance(error, SystemExit) and isinstance(error.code or 0, int)
    message = f"the script exited with status {error.code or 0}" if has_status else str(error)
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
