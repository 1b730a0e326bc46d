import { Position } from "ninefold";
import { played } from "../../src/state/round";
import { emptyStudy, fromQuery, fromText, type Study, toPgn, toQuery } from "../../src/state/study";
import { leaves, mainLine, withPath } from "../../src/state/tree";
import { expect, test } from "./fixtures";

test.use({ hasEngine: false });

const STARTS = [
  new Position(),
  new Position({ tiebreak: "count" }),
  new Position({ game: "classic" }),
  new Position("9/1o2o2o1/9/3xxx3/9/9/9/5x3/9 o 4 f2"),
];

/** A random walk that now and then goes back, and so branches. */
function randomStudy(seed: number): Study {
  let state = seed;
  const below = (bound: number) => {
    state = (state * 48271) % 0x7fffffff;
    return state % bound;
  };
  const study = { ...emptyStudy(STARTS[seed % STARTS.length]), names: { x: 'A "b" & (c4)', o: "名前 #1 {" } };
  for (let step = 0; step < 40; step++) {
    if (below(5) === 0) study.path = study.path.slice(0, below(study.path.length + 1));
    const moves = played(study.start, study.path).moves();
    if (moves.length) study.path = [...study.path, moves[below(moves.length)] ?? ""];
    study.tree = withPath(study.tree, study.path);
  }
  return study;
}

const plain = (study: Study) => ({ ...study, start: study.start.toJSON() });

test("a link restores a study whole, and a PGN its moves, variations and names", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const study = randomStudy(seed);
    expect(plain(fromQuery(new URLSearchParams(toQuery(study))))).toEqual(plain(study));
    const { study: read, warnings } = fromText(toPgn(study));
    expect(plain({ ...read, path: study.path, result: "none" })).toEqual(plain(study));
    expect(warnings).toEqual([]);
  }
});

test("a link keeps its form", () => {
  const query = "tiebreak=count&x=Ada&result=p1win&moves=e5d6c8.1-d4b2&at=e5d4";
  const study = fromQuery(new URLSearchParams(query));
  expect(leaves(study.tree)).toEqual([
    ["e5", "d6", "c8"],
    ["e5", "d4", "b2"],
  ]);
  expect(toQuery(study)).toBe(query);
  expect(toPgn(study)).toContain("\n\n1. e5 d6 (1... d4 2. b2) 2. c8 1-0\n");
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
    expect(leaves(fromText(text).study.tree)).toEqual([["e5", "d6", "c8"]]);
  });
}

test("pasting reads numbers only in a named notation", () => {
  expect(() => fromText("40 36 5")).toThrow("numbers");
  expect(mainLine(fromText("4 4\r\n3 3\r\n", { notation: "rowcol" }).study.tree)).toEqual(["e5", "d6"]);
});

test("an illegal variation is left out, with a warning", () => {
  const { study, warnings } = fromText("1. e5 d6 (1... a1) 2. c8 *");
  expect(leaves(study.tree)).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining("variations are left out")]);
});

test("bad text is refused with its cause", () => {
  expect(() => fromText("e5 a1")).toThrow(/move 2.*a1/);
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
