"""Which edits are worth trying: those in code that the failing call ran, and in what that code uses."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from grader.core.text import squash
from grader.languages.python.parsing import Broken, first_line, last_line, parse
from grader.languages.python.slips.blocks import Lister
from grader.languages.python.slips.edits import Candidate, Likelihood, Text
from grader.languages.python.slips.scope import Scope, Vocabulary
from grader.languages.python.slips.spelling import WORD, imports, other_names, respellings, unknown_names
from grader.languages.python.slips.switching import counting_steps
from grader.languages.python.slips.syntax import repairs
from grader.languages.python.statements import Statement, bound_by, compiled, statements_of
from grader.languages.python.wire import Hook, Trouble

_MOST_LISTED = 20_000

Lines = Mapping[str, Collection[int]]  # by file


class Block(NamedTuple):
    """A top-level statement, or several on one line."""

    text: Text
    nodes: list[ast.stmt]  # none if it does not parse
    statements: list[Statement]

    @property
    def lines(self) -> tuple[int, int]:
        return self.statements[0].first, self.statements[-1].last

    @property
    def error(self) -> SyntaxError | None:
        return next((each.code for each in self.statements if isinstance(each.code, SyntaxError)), None)

    @property
    def defines(self) -> str:
        return self.statements[0].defines

    def has_any(self, lines: Lines) -> bool:
        first, last = self.lines
        return any(first <= line <= last for line in lines.get(self.text.file, ()))

    def words(self) -> set[str]:
        return set(WORD.findall(self.text.spliced_lines((), *self.lines)))

    def binds(self) -> set[str]:
        return {name for node in self.nodes for name in bound_by(node)} if self.nodes else self.words()


class Evidence(NamedTuple):
    """What the unedited code did."""

    called: Lines  # the lines that the failing call ran
    loaded: Lines  # those that ran before it
    troubles: Sequence[Trouble]  # the call's, and then those of loading
    is_found: bool


def blocks_of(text: Text, path: str) -> list[Block]:
    groups: list[list[ast.stmt | Broken]] = []
    end = 0
    for node in parse(text.source, path):
        if isinstance(node, Broken) or node.lineno > end:
            groups.append([])
        groups[-1].append(node)
        end = node.last if isinstance(node, Broken) else last_line(node)
    return [_block(text, path, group) for group in groups]


def _block(text: Text, path: str, group: list[ast.stmt | Broken]) -> Block:
    nodes = [node for node in group if not isinstance(node, Broken)]
    if not nodes or isinstance(nodes[0], ast.Import):
        return Block(text, nodes, [each for node in group for each in statements_of(node, path)])
    first, last = first_line(nodes[0]), last_line(nodes[-1])
    code = compiled("\n" * (first - 1) + counting_steps(text.spliced_lines((), first, last)), path)
    return Block(text, nodes, [Statement(first, last, code, getattr(nodes[0], "name", ""))])


def candidates(
    blocks: Sequence[Block], editable: Collection[str], wanted: Hook, others: Collection[str], seen: Evidence
) -> list[Candidate]:
    """The likeliest first. `others` are the lab's other functions, which have their own checks."""
    used = [block for block in _used(blocks, wanted, seen) if block.text.file in editable]
    blocks = [block for block in blocks if block.text.file in editable]
    found = list(_repairs(blocks, [block for block in used if squash(block.defines) not in others]))
    if not seen.is_found:
        by_file = groupby(blocks, attrgetter("text"))
        files = [(text, [node for block in group for node in block.nodes]) for text, group in by_file]
        return [*found, *other_names(wanted, others, files)]
    vocabulary = Vocabulary([node for block in blocks for node in block.nodes], [wanted.spelling])
    readable = [(block.text, block.lines) for block in blocks if block.nodes]
    for name in unknown_names(trouble.text for trouble in seen.troubles):
        found += imports(name, readable)
        found += respellings(name, readable, vocabulary.functions)
    found += islice(_in_statements(blocks, used, vocabulary, others, seen), _MOST_LISTED)
    unique: dict[object, Candidate] = {}
    for each in sorted(found, key=lambda each: _rank(each, seen)):
        unique.setdefault((each.text.file, frozenset(each.change.splices)), each)
    return list(unique.values())


def _in_statements(
    blocks: Sequence[Block],
    used: Sequence[Block],
    vocabulary: Vocabulary,
    others: Collection[str],
    seen: Evidence,
) -> Iterator[Candidate]:
    def lister(first: Block, last: Block) -> Lister:
        ran = {*seen.called.get(first.text.file, ()), *seen.loaded.get(first.text.file, ())}
        return Lister(first.text, (first.lines[0], last.lines[1]), ran, others)

    def is_loose(block: Block) -> bool:
        return bool(block.nodes) and not block.defines and block.has_any(seen.called)

    outside = Scope(vocabulary, [], [], [], [])
    for block in used:
        if not is_loose(block):
            yield from lister(block, block).in_definitions(block.nodes, outside)
    # A script's loose statements are edited together, as a function's are.
    for (_, loose), group in groupby(blocks, lambda block: (block.text, is_loose(block))):
        if loose and (run := list(group)):
            body = [node for block in run for node in block.nodes]
            yield from lister(run[0], run[-1]).in_script(body, outside.of_script(body))


def _rank(candidate: Candidate, seen: Evidence) -> int:
    """Edits at the line of a crash come earlier, and those in tables that other functions share later."""
    likelihood, place = candidate.change.likelihood, (candidate.text.file, candidate.line)
    if likelihood is Likelihood.POINTED_AT:
        return 0
    if any((trouble.file, trouble.line) == place for trouble in seen.troubles):
        return 2 * likelihood - 1
    is_shared = candidate.is_among(seen.loaded) and not candidate.is_among(seen.called)
    return 2 * likelihood + 3 if is_shared else 2 * likelihood


def _used(blocks: Sequence[Block], wanted: Hook, seen: Evidence) -> list[Block]:
    """Those that the call ran, and then those that define what they mention."""

    def is_called(block: Block) -> bool:
        places = {trouble.file: [trouble.line] for trouble in seen.troubles[:1]}
        is_wanted = squash(wanted.spelling) in map(squash, block.binds())
        return is_wanted or block.has_any(seen.called) or block.has_any(places)

    used = [block for block in blocks if is_called(block)]
    rest = [(block, block.binds()) for block in blocks if not is_called(block)]
    for block in used:
        words = block.words()
        unused = []
        for other, names in rest:
            if other.defines in words or (not other.defines and names & words):
                used.append(other)
            else:
                unused.append((other, names))
        rest = unused
    return used


def _repairs(blocks: Sequence[Block], used: Sequence[Block]) -> Iterator[Candidate]:
    """A line that has lost its indent cuts a function in pieces, so those are mended together."""
    done = 0
    for index, block in enumerate(blocks):
        if index < done or not (error := block.error):
            continue
        pieces = [block]
        earlier = [each for each in blocks[:index] if each.text is block.text][-2:]
        while earlier and not pieces[0].defines:
            pieces.insert(0, earlier.pop())
        done = index + 1
        while done < len(blocks) and blocks[done].text is block.text and _is_loose_piece(blocks[done]):
            pieces.append(blocks[done])
            done += 1
        if any(piece is each for piece in pieces for each in used):
            yield from repairs(block.text, error, (pieces[0].lines[0], pieces[-1].lines[1]))


def _is_loose_piece(block: Block) -> bool:
    return bool(block.error) and not block.defines
