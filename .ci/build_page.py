"""`./dev build`: turns the page's sources into the few files that the server serves.

What a page's HTML names in `js/` and `css/` is bundled into `assets/`, under names with a hash.
Every other file keeps its name, and a script among those is bundled by itself.

The result is committed, so that only who changes the page needs Node.js.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "server/ketting_server/web"
BUILT = ROOT / "server/ketting_server/built_page"
STAMP = "made-from.sha256"

Files = dict[str, bytes]  # by their paths, with forward slashes

_TEXTS = (".html", ".js", ".css", ".json", ".webmanifest", ".svg")
_OPTIONS = (
    *("--bundle", "--minify", "--format=esm", "--charset=utf8", "--log-level=warning"),
    *("--target=chrome125,firefox126,safari17.5", "--tsconfig-raw={}"),
    *("--outdir=out", "--metafile=meta.json"),
)
_HASHED = (
    "--splitting",
    "--entry-names=assets/[name]-[hash]",
    "--chunk-names=assets/[name]-[hash]",
)
_SCRIPT = re.compile(r'(?<=src=")js/[^"]+')
_STYLE = re.compile(r'<link rel="stylesheet" href="(css/[^"]+)" />\s*')
_VIEW = re.compile(r'import\("(\.[^"]+)"\)\)')


def read(folder: Path) -> Files:
    """The files of a page, with the same line ends on any system, and without an editor's own."""
    return {
        path.relative_to(folder).as_posix(): _content(path)
        for path in folder.rglob("[!.]*")
        if path.suffix in (*_TEXTS, ".png")
    }


def stamp(sources: Files, built: Files) -> str:
    """A digest of all that a build depends on, and of its result."""
    esbuild = json.loads((ROOT / "package.json").read_bytes())["devDependencies"]["esbuild"]
    digest = hashlib.sha256(esbuild.encode() + Path(__file__).read_text("utf-8").encode())
    for name, content in (*sorted(sources.items()), *sorted(built.items())):
        digest.update(f"{name} {len(content)} ".encode() + content)
    return f"{digest.hexdigest()}\n"


def is_fresh(sources: Path = SOURCES, built: Path = BUILT) -> bool:
    path = built / STAMP
    return path.exists() and path.read_text() == stamp(read(sources), read(built))


def build(sources: Files, esbuild: str) -> Files:
    built = {}
    for name, content in sources.items():
        if name.endswith(".html"):
            built |= _page(name, sources, esbuild)
        elif name.startswith(("js/", "css/")):
            continue
        elif name.endswith(".js"):
            built |= _bundle(sources, esbuild, name, "--outbase=.")[0]
        else:
            built[name] = content
    return built


def _page(name: str, sources: Files, esbuild: str) -> Files:
    """One HTML file, and all that it may come to load."""
    html, sheet = sources[name].decode(), name.replace(".html", ".css")
    scripts, styles = _SCRIPT.findall(html), _STYLE.findall(html)
    imports = "".join(f'@import "./{style}";' for style in styles).encode()
    sources = sources | {sheet: imports} | _views_of(scripts[-1], sources)
    files, holders = _bundle(sources, esbuild, *scripts, sheet, *_HASHED)
    html = _SCRIPT.sub(lambda script: holders[script[0]], html)
    html = _STYLE.sub("", html, count=len(styles) - 1).replace(styles[-1], holders[sheet])
    # An entry whose code went to a shared file leaves a stub, which nothing loads.
    texts = b"".join([html.encode(), *files.values()])
    used = {path: content for path, content in files.items() if Path(path).name.encode() in texts}
    return used | {name: html.encode()}


def _views_of(script: str, sources: Files) -> Files:
    """The modules that a script loads later, each made to import that script.

    esbuild doesn't know that the script is there by then. It would cut it into a file for each set
    of views that share a part of it.
    """
    folder, views = Path(script).parent, {}
    for path in _VIEW.findall(sources[script].decode()):
        view = (folder / path).as_posix()
        views[view] = sources[view] + f'import "{"../" * view.count("/")}{script}";'.encode()
    return views


def _bundle(sources: Files, esbuild: str, *args: str) -> tuple[Files, dict[str, str]]:
    """What esbuild makes of the sources, and which of those files holds each source."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write(folder, sources)
        if subprocess.run([esbuild, *args, *_OPTIONS], cwd=folder).returncode:
            sys.exit("dev: esbuild could not build the page; the cause is above")
        outputs = json.loads((folder / "meta.json").read_bytes())["outputs"]
        holders = {
            source: path.removeprefix("out/")
            for path, output in outputs.items()
            for source in output["inputs"]
        }
        return read(folder / "out"), holders


def _content(path: Path) -> bytes:
    content = path.read_bytes()
    return content.replace(b"\r\n", b"\n") if path.suffix in _TEXTS else content


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def main() -> None:
    if is_fresh():
        return
    from lint_js import install, tool

    install()
    sources = read(SOURCES)
    built = build(sources, tool("esbuild"))
    shutil.rmtree(BUILT, ignore_errors=True)
    _write(BUILT, built | {STAMP: stamp(sources, built).encode()})


if __name__ == "__main__":
    main()
