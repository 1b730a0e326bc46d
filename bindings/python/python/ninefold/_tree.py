"""A game's moves with their variations. A tree is never changed in place: an edit gives a new one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Node:
    """A move in a game's tree, with what PGN says about it."""

    move: str
    #: The answers that were tried, the main one first.
    replies: "Tree" = ()
    #: PGN's numeric glyphs: 1 is `!`, 2 `?`, 3 `!!`, 4 `??`, 5 `!?` and 6 `?!`.
    glyphs: tuple[int, ...] = ()
    #: The comment after the move.
    comment: str = ""
    #: The comment that opens a variation, before its first move.
    comment_before: str = ""


Tree: TypeAlias = tuple[Node, ...]


def flatten(tree: Tree, ply: int = 0) -> Iterator[dict[str, Any]]:
    """The nodes as they cross to the native half: each comes before its replies."""
    for node in tree:
        yield {name: value for name, value in vars(node).items() if name != "replies"} | {"ply": ply}
        yield from flatten(node.replies, ply + 1)


def load(tree: list[dict[str, Any]]) -> Tree:
    """The tree that the native half has sent."""
    return tuple(Node(replies=load(node.pop("replies")), glyphs=tuple(node.pop("glyphs", ())), **node) for node in tree)


def main_line(tree: Tree) -> list[str]:
    moves = []
    while tree:
        moves.append(tree[0].move)
        tree = tree[0].replies
    return moves


def with_main_line(tree: Tree, moves: Sequence[str]) -> Tree:
    """The tree with these moves as its main line. A main move that they replace goes, with all that follows it."""
    if not moves:
        return ()
    kept = next((node for node in tree if node.move == moves[0]), Node(moves[0]))
    main = replace(kept, replies=with_main_line(kept.replies, moves[1:]))
    return (main, *(node for node in tree[1:] if node is not kept))


def follow(tree: Tree, path: Sequence[str]) -> list[Node]:
    """The nodes along a path, as far as the tree has them. PGN may repeat a move in a variation, so each is tried."""
    routes = ([node, *follow(node.replies, path[1:])] for node in tree if path and node.move == path[0])
    return max(routes, key=len, default=[])


def added(tree: Tree, path: Sequence[str], annotation: dict[str, Any]) -> Tree:
    """The tree with a path in it, and the annotation on the path's last move."""
    if not path:
        return tree
    route = follow(tree, path)
    old = route[0] if route else Node(path[0])
    new = replace(old, replies=added(old.replies, path[1:], annotation), **({} if path[1:] else annotation))
    return tuple(new if node is old else node for node in tree) if route else (*tree, new)


def removed(tree: Tree, route: Sequence[Node]) -> Tree:
    """The tree without the last of the nodes that `follow` gave."""
    if len(route) == 1:
        return tuple(node for node in tree if node is not route[0])
    return tuple(replace(node, replies=removed(node.replies, route[1:])) if node is route[0] else node for node in tree)


def promoted(tree: Tree, route: Sequence[Node]) -> Tree:
    """The tree in which each of the nodes that `follow` gave is the main move."""
    if not route:
        return tree
    main = replace(route[0], replies=promoted(route[0].replies, route[1:]))
    return (main, *(node for node in tree if node is not route[0]))
