import { Game, Position, type Reading } from "ninefold";
import { fromText } from "../../src/state/paste";
import { fromQuery, gameQuery, toQuery } from "../../src/state/query";
import { played } from "../../src/state/round";
import { isResultWrong, type Study } from "../../src/state/study";
import { leaves } from "../../src/state/tree";
import { NO_LINE } from "../games";
import { expect, test } from "./fixtures";

test.use({ hasEngine: false });

const STARTS = [
  new Position({ tiebreak: "draw" }),
  new Position({ tiebreak: "count" }),
  new Position({ game: "classic" }),
  new Position("9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2", { tiebreak: "draw" }),
];

/** A random walk that now and then goes back, and so branches. */
function randomStudy(seed: number): Study {
  let state = seed;
  const below = (bound: number) => {
    state = (state * 48271) % 0x7fffffff;
    return state % bound;
  };
  const game = new Game(STARTS[seed % STARTS.length]);
  Object.assign(game, { tags: { White: 'A "b" & (c4)', Black: "名前 #1 {", Event: "e=mc²" }, comment: "a1 & so on" });
  let path: string[] = [];
  for (let step = 0; step < 40; step++) {
    if (below(5) === 0) path = path.slice(0, below(path.length + 1));
    const moves = played(game.start, path).moves();
    if (moves.length) path = [...path, moves[below(moves.length)] ?? ""];
    game.add(path, below(4) ? {} : { comment: `100% (step ${step})`, glyphs: [1 + below(20)] });
  }
  return { game, path };
}

const pasted = (text: string, reading?: Reading) => (fromText(text, reading).studies[0] as Study).game;
const throughLink = (study: Study) => fromQuery(new URLSearchParams(toQuery(study)));

test("a game keeps its rules, variations, comments and tags through a link, a PGN and a paste", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const study = randomStudy(seed);
    const { game, path } = throughLink(study);
    expect([game.pgn(), path]).toEqual([study.game.pgn(), study.path]);
    const read = pasted(game.pgn(), { game: "classic", tiebreak: seed % 3 ? "count" : "draw" });
    expect([throughLink({ game: read, path }).game.pgn(), read.warnings]).toEqual([game.pgn(), []]);
  }
});

test("a link keeps its form", () => {
  const query = "tiebreak=count&x=Ada&result=p1win&moves=e5d6c8.1-d4b2&at=e5d4";
  const study = fromQuery(new URLSearchParams(query));
  expect(leaves(study.game.tree)).toEqual([
    ["e5", "d6", "c8"],
    ["e5", "d4", "b2"],
  ]);
  expect(toQuery(study)).toBe(query);
  expect(study.game.pgn()).toContain("\n\n1. e5 d6 (1... d4 2. b2) 2. c8 1-0\n");
});

test("a link keeps its fields with escaped ampersands or capitals", () => {
  const query = "tiebreak=count&moves=e5&tag-Event=Club";
  for (const other of [query.replaceAll("&", "&amp;"), query.replace("tiebreak", "Tiebreak")]) {
    expect(gameQuery(pasted(`https://example.org/#analyse?${other}`))).toBe(query);
  }
});

const PASTED = {
  "a PGN from Notepad": '\ufeff[White "Ada"]\r\n[Black "?"]\r\n\r\n1. e5 d6\r\n2. c8 *\r\n\r\n',
  "a move on each line": "e5\r\nd6\r\nc8\r\n",
  "a spreadsheet's row": "e5\td6\tc8\r\n",
  "capitals and commas": "  E5, D6, C8  ",
  "a web page's spaces": "1.\u00a0e5\u00a0d6 2.\u00a0c8\u200b",
  "a word processor's quotes": "“e5 d6 c8”",
  "a word processor's dots": "1. e5 1… d6 2. c8",
  "a word processor's tags": "[White “Ada”]\r\n\r\n1. e5 d6 2. c8 1–0",
  "a chat's code block": "```\n1. e5! d6?! 2. c8\n```",
  "a sentence's full stop": "e5 d6 c8.",
  "comments that hold moves": "1. e5 {not (a1)} d6 ; or (d4)\r\n2. c8 *",
  "a link to uttt.ai": " https://uttt.ai/init?actions=x40o36x5\r\n",
  "a link to this page": "https://example.org/ninefold/#analyse?moves=e5d6c8\r\n",
  "a link from a mail": "<https://example.org/#review?x=Ada&moves=e5d6c8>",
  "a link in a code span": "`https://example.org/#analyse?moves=e5d6c8`",
  "a PGN whose tags hold a link": '[Site "https://example.org/#analyse?moves=a1"]\n\n1. e5 d6 2. c8 *',
  "a link in a sentence": "Look at localhost:4173/#analyse?moves=e5d6c8.",
};
for (const [name, text] of Object.entries(PASTED)) {
  test(`pasting reads ${name}`, () => {
    expect(leaves(pasted(text).tree)).toEqual([["e5", "d6", "c8"]]);
  });
}

test("pasting reads numbers only in a named notation", () => {
  expect(() => fromText("40 36 5")).toThrow("numbers");
  expect(pasted("4 4\r\n3 3\r\n", { notation: "rowcol" }).moves).toEqual(["e5", "d6"]);
});

test("a paste of several games gives each, and the error of any that is bad", () => {
  const { studies, errors } = fromText(
    '[White "A"]\n\n1. e5 d6 *\n\n[White "B"]\n\n1. e5 a1 *\n\n[White "C"]\n\n1. a1 *\n',
  );
  expect(studies.map(({ game }) => game.tags.White)).toEqual(["A", "C"]);
  expect(errors).toEqual([expect.stringContaining("a1")]);
});

test("where nothing names the rule, a result that fits only one chooses it", () => {
  const moves = NO_LINE.join(" ");
  expect(pasted(`${moves} 1-0`, { tiebreak: "draw" }).start.tiebreak).toBe("count");
  expect(pasted(`${moves} 1/2-1/2`, { tiebreak: "count" }).start.tiebreak).toBe("draw");
  expect(pasted("e5 d6", { tiebreak: "count" }).start.tiebreak).toBe("count");
  expect(fromQuery(new URLSearchParams(`result=p1win&moves=${NO_LINE.join("")}`)).game.start.tiebreak).toBe("count");
});

test("a result that contradicts the named rule is noticed, also in the game's link", () => {
  const game = pasted(`[Tiebreak "draw"]\n\n${NO_LINE.join(" ")} 1-0`);
  const linked = throughLink({ game, path: [] }).game;
  expect([game.warnings.length, linked.start.tiebreak, isResultWrong(linked)]).toEqual([1, "draw", true]);
});

test("bad text is refused with its cause", () => {
  expect(() => fromText("e5 a1")).toThrow(/move 2.*a1/);
  expect(() => fromText("https://example.org/games/12")).toThrow(/address|link/);
  expect(() => fromText(" \r\n")).toThrow("neither a position nor");
  expect(() => fromText("e5 ".repeat(40_000))).toThrow("longer than");
});

for (const query of ["moves=e5a1", "moves=e5d", "moves=e5.9-zz", "fen=9/9", "game=chess", "tiebreak=%00"]) {
  test(`the link ${query} is refused, and the analysis stays`, ({ tab }) => {
    const page = tab("#analyse?moves=e5");
    page.open(`#analyse?${query}`);
    expect(page.notices.list.value).toEqual([expect.stringContaining("cannot be opened")]);
    expect(page.link.value).toBe("#analyse?moves=e5");
    page.open("#analyse?moves=a1");
    expect(page.notices.list.value).toEqual([]);
  });
}
