// All that the package exports.

export { Book } from "./book.js";
export { Engine, type Limits, type ReviewOptions, type SearchOptions } from "./engine.js";
export { Game, type ReadAllOptions } from "./game.js";
export type { Options } from "./generated/options.js";
export { moveIndex, moveName, Position, type Reading } from "./position.js";
export type { Annotation, Node, Tree } from "./tree.js";
export type * from "./types.js";
