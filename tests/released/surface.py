"""Print the public surface of the Ketting that this Python has installed.

At each release, add its list. The test reads every list in this folder, and none ever changes:

    ./dev python tests/released/surface.py > tests/released/VERSION.txt

A line is a subject, and after a colon a signature or some words that have to stay true of it.
"""

import enum
import inspect
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection
from importlib import import_module
from pathlib import Path

import msgspec
import typer.main
from websockets.sync.client import connect

import ketting_client.cli
import ketting_server.cli
from ketting.protocol import Code, codec
from ketting_server.limits import Limits
from ketting_server.rooms.games import SETTINGS

PACKAGES = ("ketting", "ketting_client", "ketting_server")
# A server can't list its routes, so these are tried. Add each new one.
ROUTES = ("/", "/healthz", "/metrics", "/kits/python.zip", "/asyncapi.json")
PLUMBING = {"__init__", "__new__", "__post_init__", "Generic", "Protocol", "ReprEnum", "object"}


def surface():
    """Each subject, with its signature or its words."""
    public = dict(_public_names())
    classes = [value for value in public.values() if inspect.isclass(value)]
    parts = (
        *(_python(name, value, classes) for name, value in public.items()),
        _command("ketting", ketting_client.cli._app(ketting_client.cli._COMMANDS)),
        _command("ketting-server", ketting_server.cli.app),
        _protocol(classes),
        _routes(),
    )
    return {subject: detail for part in parts for subject, detail in part}


def _public_names():
    for package in PACKAGES:
        folder = Path(import_module(package).__file__).parent
        for path in sorted(folder.rglob("*.py")):
            if re.search(r"^__all__|import \*", path.read_text(encoding="utf-8"), re.MULTILINE):
                parts = path.relative_to(folder.parent).with_suffix("").parts
                module = import_module(".".join(parts).removesuffix(".__init__"))
                for name in getattr(module, "__all__", None) or _own_names(module):
                    yield f"{module.__name__}.{name}", getattr(module, name)


def _own_names(module):
    """Of a module that gathers others with `import *`, without what those merely use."""
    yield from re.findall(r"import (\w+) as \1", inspect.getsource(module))
    for name, value in vars(module).items():
        if name.isupper() or getattr(value, "__module__", "").startswith(module.__name__):
            yield name


def _python(name, value, classes):
    if inspect.isclass(value):
        yield from _class(name, value, classes)
    elif inspect.isfunction(value):
        yield f"call {name}", signature(value)
    else:
        members = value if isinstance(value, tuple | Mapping) else ()
        yield f"name {name}", " ".join(each for each in members if isinstance(each, str))


def _class(name, cls, classes):
    own = [base for base in cls.__mro__ if _is_ours(base)]
    bases = [base.__name__ for base in cls.__mro__[1:] if base in classes or base not in own]
    yield (
        f"class {name}",
        " ".join(each for each in bases if each[0] != "_" and each not in PLUMBING),
    )
    if not issubclass(cls, enum.Enum) and not getattr(cls, "_is_protocol", False):
        # An exception that adds no constructor has no signature.
        plain_error = issubclass(cls, Exception) and not inspect.isfunction(cls.__init__)
        yield f"call {name}", "(*args)" if plain_error else signature(cls)
    for attribute in sorted({each for base in own for each in _attributes(base)}):
        member = getattr(cls, attribute, None)
        if attribute.startswith("_") and not _is_special_method(attribute, member):
            continue
        if inspect.isfunction(member) or inspect.ismethod(member):
            yield f"call {name}.{attribute}", signature(member)
        else:
            yield f"attribute {name}.{attribute}", ""


def _is_ours(value):
    return value.__module__.partition(".")[0] in PACKAGES


def _is_special_method(name, member):
    """Such as `__aenter__` or `__lshift__`, if it is written out in Ketting's source."""
    if not name.endswith("__") or name in PLUMBING or not inspect.isfunction(member):
        return False
    return _is_ours(member) and inspect.unwrap(member).__code__.co_filename.endswith(".py")


def _attributes(cls):
    yield from vars(cls)
    yield from inspect.get_annotations(cls)
    constructor = vars(cls).get("__init__")
    if inspect.isfunction(constructor) and constructor.__module__ == cls.__module__:
        # What the constructor assigns can't be seen on the class.
        for line in inspect.getsource(constructor).splitlines():
            if assignment := re.match(r"\s*((?:self\.\w+(?:, | = )?)+)(?::.*)? = ", line):
                yield from re.findall(r"self\.(\w+)", assignment[1])


def signature(function):
    """Such as `async (x, y=..., *, z)`: without types, and without the values of defaults."""
    parameters = [
        each.replace(annotation=each.empty, default=each.empty if _required(each) else ...)
        for each in inspect.signature(function).parameters.values()
    ]
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    return "async " * is_async + str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def _required(parameter):
    return parameter.default is parameter.empty


def _command(name, command):
    if isinstance(command, typer.Typer):
        command = typer.main.get_command(command)
    yield f"command {name}", ""
    arguments = 0
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            arguments += 1
            subjects, words = [f"argument {name} {arguments}"], []
        else:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            flag = next(each for each in spellings if each.startswith("--"))
            subjects = [f"flag {name} {each}" for each in parameter.opts if each.startswith("--")]
            words = [each for each in spellings if each != flag]
            words.append("switch" if parameter.is_flag else "value")
        variables = parameter.envvar or []
        words += [f"${each}" for each in ([variables] if isinstance(variables, str) else variables)]
        words += ["optional"] * (not parameter.required)
        words += ["repeatable"] * (parameter.multiple or parameter.nargs == -1)
        words += [f"={each}" for each in _choices(parameter)]
        if not getattr(parameter, "hidden", False):
            yield from dict.fromkeys(subjects, " ".join(words)).items()
    for each, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {each}", subcommand)


def _choices(parameter):
    described = parameter.type_descriptor.validation_annotation
    kind = msgspec.inspect.type_info(described)
    for each in getattr(kind, "types", [kind]):
        if isinstance(each, msgspec.inspect.EnumType):
            yield from (member.value for member in each.cls)
        yield from getattr(each, "values", ())


def _protocol(classes):
    messages = {cls: f"request {tag}" for tag, cls in codec.REQUESTS.items()}
    messages |= {cls: f"message {tag}" for tag, cls in codec.FROM_SERVER.items()}
    for cls, subject in messages.items():
        yield subject, ""
        yield from _fields(subject, cls, classes)
    for cls in classes:
        if issubclass(cls, msgspec.Struct) and not issubclass(cls, codec.Message):
            yield from _fields(f"object {cls.__name__}", cls, classes)
    for game, settings in SETTINGS.items():
        yield from ((f"setting {game}.{name}", "") for name in settings.__struct_encode_fields__)
    yield from ((f"error {code}", "") for code in Code)
    yield from ((f"limit {name}", "") for name in Limits.__struct_fields__)


def _fields(subject, cls, classes):
    """A client counts on leaving out a request's optional fields, and on getting any other."""
    for field in msgspec.inspect.type_info(cls).fields:
        name = f"{subject}.{field.encode_name}"
        if subject.startswith("request"):
            yield name, "" if field.required else "optional"
        else:
            yield name, "always" if field.required else ""
        for nested in _structs_in(field.type):
            if nested not in classes:  # a public one has lines of its own
                yield from _fields(name, nested, classes)


def _structs_in(kind):
    if isinstance(kind, msgspec.inspect.StructType):
        yield kind.cls
    inner = [getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)]
    for each in (*inner, *getattr(kind, "types", ())):
        yield from _structs_in(each)


def _routes():
    command = [Path(sys.executable).with_name("ketting-server"), "--port", "0", "--no-house-bots"]
    with tempfile.TemporaryDirectory() as folder:
        command += ["--db", Path(folder, "ketting.db"), "--log-level", "error"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield from _try_routes(server.stdout.readline().strip().rpartition("//")[2])
            finally:
                server.kill()


def _try_routes(address):
    for route in ROUTES:
        with closing(HTTPConnection(address, timeout=30)) as connection:
            connection.request("GET", route)
            response = connection.getresponse()
            if response.status == 200:
                yield f"route {route}", response.headers.get_content_type()
    with connect(f"ws://{address}/ws", proxy=None):
        yield "route /ws", "websocket"


if __name__ == "__main__":
    for subject, detail in surface().items():
        print(f"{subject}: {detail}" if detail else subject)
