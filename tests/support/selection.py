"""Which tests `./dev test` runs and which it leaves for `--all`, by what they need."""

from collections import Counter

import pytest

#: The marks that leave a test for `--all`.
NEEDS = {
    "cluster": "needs NATS and several nodes",
    "postgres": "needs PostgreSQL",
    "browser": "needs Chromium",
    "compiler": "compiles C, Java, Go or Rust, or machine code that no other test can use",
    "node": "needs Node.js, or also what `./dev lint` installs for it",
    "timer": "waits for several of the server's own timers",
    "bulk": "needs thousands of games or messages, or many processes",
}

#: A test has the mark if it has a fixture of that name, or a fixture has it as its parameter.
_MARK_OF = {
    "postgres": "postgres",
    "own_postgres": "cluster",
    "nats": "cluster",
    "cluster": "cluster",
    "browser": "browser",
}

_left = pytest.StashKey[Counter]()


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")
    parser.addoption("--full-size", action="store_true", help="run tests/faults at full size")


def pytest_configure(config):
    config.stash[_left] = Counter()
    for mark, meaning in NEEDS.items():
        config.addinivalue_line("markers", f"{mark}: {meaning}, so it is left for --all")
    config.addinivalue_line("markers", "always: runs without --all whatever it needs")


def pytest_xdist_auto_num_workers(config):
    """Start no workers for one file: they take longer to start than most files take to run."""
    folder = config.invocation_params.dir
    is_one = len(config.args) == 1 and not (folder / config.args[0]).is_dir()
    return 0 if is_one else 4


def pytest_itemcollected(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    names = {*item.fixturenames, *(each for each in parameters if isinstance(each, str))}
    for mark in {_MARK_OF[name] for name in names & _MARK_OF.keys()}:
        item.add_marker(mark)


@pytest.hookimpl(trylast=True)  # after -k and -m
def pytest_collection_modifyitems(config, items):
    if config.getoption("--all") or config.getoption("--full-size"):
        return
    named = _named_files(config)
    left = {item: need for item in items if item.path not in named and (need := _need_of(item))}
    items[:] = [item for item in items if item not in left]
    config.stash[_left] = Counter(left.values())
    if hasattr(config, "workeroutput"):
        config.workeroutput["left"] = dict(config.stash[_left])


def pytest_testnodedown(node):
    if left := getattr(node, "workeroutput", {}).get("left"):  # a crashed worker has no output
        node.config.stash[_left] = Counter(left)


def pytest_terminal_summary(terminalreporter, config):
    if left := config.stash[_left]:
        needs = ", ".join(f"{count} {need}" for need, count in left.most_common())
        terminalreporter.write_line(f"{left.total()} tests are left for --all: {needs}")


def _named_files(config):
    paths = (config.invocation_params.dir / each.partition("::")[0] for each in config.args)
    return {path.resolve() for path in paths if path.is_file()}


def _need_of(item):
    marks = {mark.name for mark in item.iter_markers()}
    return None if "always" in marks else next((need for need in NEEDS if need in marks), None)
