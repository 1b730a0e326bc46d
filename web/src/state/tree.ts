// Moves with their variations. A tree is never changed in place, and a path is the moves from its root.

import type { Move } from "ninefold";

/** The moves tried in one position, the main one first. */
export type Tree = readonly { move: Move; replies: Tree }[];
export type Path = readonly Move[];

export function withPath(tree: Tree, [move, ...rest]: Path): Tree {
  if (move === undefined) return tree;
  const branches = tree.some((branch) => branch.move === move) ? tree : [...tree, { move, replies: [] }];
  return branches.map((branch) => (branch.move === move ? { move, replies: withPath(branch.replies, rest) } : branch));
}

/** Without the path's last move, and all that follows it. */
export function withoutPath(tree: Tree, [move, ...rest]: Path): Tree {
  if (rest.length === 0) return tree.filter((branch) => branch.move !== move);
  return tree.map((branch) => (branch.move === move ? { move, replies: withoutPath(branch.replies, rest) } : branch));
}

/** With the path as the start of the main line. */
export function promoted(tree: Tree, [move, ...rest]: Path): Tree {
  const chosen = tree.find((branch) => branch.move === move);
  if (!chosen) return tree;
  return [{ ...chosen, replies: promoted(chosen.replies, rest) }, ...tree.filter((branch) => branch !== chosen)];
}

/** The moves tried at the end of a path, or undefined if the tree lacks the path. */
export function subtree(tree: Tree, path: Path): Tree | undefined {
  return path.reduce<Tree | undefined>((rest, move) => rest?.find((branch) => branch.move === move)?.replies, tree);
}

export function mainLine([main]: Tree): Move[] {
  return main ? [main.move, ...mainLine(main.replies)] : [];
}

/** The path to each leaf, the main line first. */
export function leaves(tree: Tree): Move[][] {
  return tree.flatMap(({ move, replies }) => (replies.length ? leaves(replies) : [[]]).map((rest) => [move, ...rest]));
}

/** How many moves two paths share from their start. */
export function sharedLength(one: Path, other: Path): number {
  const differs = one.findIndex((move, ply) => move !== other[ply]);
  return differs < 0 ? one.length : differs;
}
