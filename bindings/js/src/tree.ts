// A game's moves with their variations. A tree is never changed in place: an edit gives a new one.

import type { Move } from "./types.js";

/** What PGN says about a move. */
export interface Annotation {
  /** PGN's numeric glyphs: 1 is `!`, 2 `?`, 3 `!!`, 4 `??`, 5 `!?` and 6 `?!`. */
  readonly glyphs?: readonly number[] | undefined;
  /** The comment after the move. */
  readonly comment?: string | undefined;
  /** The comment that opens a variation, before its first move. */
  readonly commentBefore?: string | undefined;
}

export interface Node extends Annotation {
  readonly move: Move;
  readonly replies: Tree;
}

/** The moves tried in one position, the main one first. */
export type Tree = readonly Node[];

type Path = readonly Move[];

/** The nodes as WebAssembly takes them: each comes before its replies. */
export function flatten(tree: Tree, ply = 0): object[] {
  return tree.flatMap(({ replies, ...node }) => [{ ...node, ply }, ...flatten(replies, ply + 1)]);
}

export function mainLine([main]: Tree): Move[] {
  return main ? [main.move, ...mainLine(main.replies)] : [];
}

/** The tree with these moves as its main line. A main move that they replace goes, with all that follows it. */
export function withMainLine(tree: Tree, [move, ...rest]: Path): Tree {
  if (move === undefined) return [];
  const kept = tree.find((node) => node.move === move);
  const main = { ...kept, move, replies: withMainLine(kept?.replies ?? [], rest) };
  return [main, ...tree.slice(1).filter((node) => node !== kept)];
}

/** The nodes along a path, as far as the tree has them. PGN may repeat a move in a variation, so each is tried. */
export function follow(tree: Tree, [move, ...rest]: Path): Node[] {
  const routes = tree.filter((node) => node.move === move).map((node) => [node, ...follow(node.replies, rest)]);
  return routes.reduce((longest, route) => (route.length > longest.length ? route : longest), []);
}

/** The tree with a path in it, and the annotation on the path's last move. */
export function added(tree: Tree, path: Path, annotation: Annotation): Tree {
  const [move, ...rest] = path;
  if (move === undefined) return tree;
  const [old] = follow(tree, path);
  const node = {
    ...old,
    move,
    ...(rest.length ? {} : annotation),
    replies: added(old?.replies ?? [], rest, annotation),
  };
  return old ? tree.map((other) => (other === old ? node : other)) : [...tree, node];
}

/** The tree without the last of the nodes that `follow` gave. */
export function removed(tree: Tree, [first, ...rest]: Node[]): Tree {
  if (rest.length === 0) return tree.filter((node) => node !== first);
  return tree.map((node) => (node === first ? { ...node, replies: removed(node.replies, rest) } : node));
}

/** The tree in which each of the nodes that `follow` gave is the main move. */
export function promoted(tree: Tree, [first, ...rest]: Node[]): Tree {
  if (!first) return tree;
  return [{ ...first, replies: promoted(first.replies, rest) }, ...tree.filter((node) => node !== first)];
}
