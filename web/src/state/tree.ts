// Questions about a game's tree. A path is the moves from its start.

import type { Game, Move, Tree } from "ninefold";

export type Path = readonly Move[];

/** The moves tried at the end of a path, or undefined if the game lacks the path. */
export function repliesAt(game: Game, path: Path): Tree | undefined {
  return path.length ? game.node(path)?.replies : game.tree;
}

export function mainLine([main]: Tree): Move[] {
  return main ? [main.move, ...mainLine(main.replies)] : [];
}

export function withoutVariations([main]: Tree): Tree {
  return main ? [{ ...main, replies: withoutVariations(main.replies) }] : [];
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
