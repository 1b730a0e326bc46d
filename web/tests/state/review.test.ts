import type { MoveReview, Position } from "ninefold";
import type { Retry } from "../../src/state/retry";
import { expect, test, until } from "./fixtures";

/** O loses a drawn game with b3, X gives the win back with b1, and O loses again with a2. */
const TWO_ERRORS = "#review?game=classic&moves=b2b3b1a2a1c2";
const ULTIMATE =
  "#review?moves=c7g3c8i4h3e9f8h4e1d2b4d1a1c2g4a2b6e7e3e8f6i9i8g5b5f4i3h8e5d4c3i7i1i2i6g9a9b8e4e2e6b7f2h5c9b1f3h1f1g2b2";

async function judge(retry: Retry, move: string) {
  retry.attempt.value = undefined;
  retry.try(move);
  return until(() => {
    const attempt = retry.attempt.value;
    return attempt?.verdict === "checking" ? undefined : attempt;
  });
}

test("a retry refuses the game's move and another error, and takes any move that holds", async ({ tab }) => {
  // After an edge, O draws only with the centre, the opposite edge or a corner beside X.
  const { review } = tab("#review?game=classic&moves=a2b1&at=start&retry=o");
  const retry = await until(() => review.retry.value);
  expect([review.errorBeside(-1), review.errorBeside(1)]).toEqual([undefined, 2]);
  expect(await judge(retry, "b1")).toMatchObject({ verdict: "same" });
  for (const move of ["b3", "c1"]) {
    expect(await judge(retry, move)).toMatchObject({ verdict: "poor", expected: 0, isProven: true });
  }
  const other = ["b2", "c2"].find((move) => move !== retry.error?.better) ?? "";
  expect(await judge(retry, other)).toMatchObject({ verdict: "good", expected: 0.5 });
  expect(retry.corrected.value).toEqual([2]);
});

test("every try is judged against the review's own figures", async ({ tab }) => {
  const page = tab(`${ULTIMATE}&retry=o`);
  const { errors } = await until(() => page.review.retry.value);
  // Which moves are errors depends on the network, but O has lost this game by one of them.
  page.open(`${ULTIMATE}&retry=o&from=${errors.at(-1)?.ply}`);
  const retry = page.review.retry.value as Retry;
  const [error, position] = [retry.error as MoveReview, retry.position as Position];
  for (const move of position.moves().slice(0, 4)) {
    const { verdict, expected } = await judge(retry, move);
    expect(retry.isSettled.value, move).toBe(error.before - expected < 0.0495);
    if (retry.isSettled.value) expect(expected, move).toBeGreaterThan(error.after);
    if (verdict === "same") expect(expected).toBe(error.after);
  }
});

test("a retry starts at the error shown, and its link restores it", async ({ tab }) => {
  const page = tab(TWO_ERRORS);
  const { review } = page;
  const { moves } = await until(() => review.findings.value);
  const plies = moves.filter(({ side, label }) => side === "o" && label === "blunder").map(({ ply }) => ply);
  expect(plies).toHaveLength(2);
  review.show(plies[1] ?? 0);
  page.go(`#review?${review.queryWith(review.retryOf("o"))}`);
  const retry = await until(() => review.retry.value);
  expect(retry.index).toBe(1);
  retry.try(retry.error?.better ?? "");

  const reloaded = tab(page.link.value).review;
  expect((await until(() => reloaded.retry.value)).progress.value).toEqual(retry.progress.value);
  expect(retry.corrected.value).toEqual([plies[1]]);
});

test("a review lasts through a visit to another tab, until another game is opened", async ({ tab }) => {
  const page = tab("#review?game=classic&moves=a3b2");
  const findings = await until(() => page.review.findings.value);
  page.open("#rules");
  page.open("#review?game=classic&moves=a3b2&at=a3");
  expect(page.review.findings.value).toBe(findings);
  page.open("#review?game=classic&moves=b2");
  expect((await until(() => page.review.findings.value)).moves).toHaveLength(1);
});
