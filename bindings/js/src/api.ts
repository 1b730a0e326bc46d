// All that the package exports.

export { Engine, type Limits, type ReviewOptions, type SearchOptions } from "./engine.js";
export { Game } from "./game.js";
export type { Options } from "./generated/options.js";
export { moveIndex, moveName, Position, type Reading } from "./position.js";
export type * from "./types.js";
