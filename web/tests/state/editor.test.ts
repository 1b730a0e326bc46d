import type { Page } from "../../src/state/page";
import { expect, test } from "./fixtures";

test.use({ hasEngine: false });

const TREE = "#analyse?moves=e5d6c8.1-d4b2";

const kept = ({ library }: Page) =>
  library.analyses
    .all()
    .map(({ query }) => query)
    .sort();

test("any other move starts a variation, which can be promoted and deleted", ({ tab }) => {
  const { analysis, link } = tab("#analyse?result=p1win&moves=e5d6c8&at=e5");
  const { editor } = analysis;
  editor.play(["d4", "b2"], 1);
  expect(link.value).toBe("#analyse?result=p1win&moves=e5d6c8.1-d4b2&at=e5d4");
  expect(editor.line()).toEqual(["e5", "d4", "b2"]);
  editor.promote();
  expect(link.value).toBe("#analyse?moves=e5d4b2.1-d6c8&at=e5d4");
  editor.switchVariation(1);
  editor.remove();
  expect(link.value).toBe("#analyse?moves=e5d4b2&at=e5");
});

test("Undo takes back every kind of edit, and Redo makes it again", ({ tab }) => {
  const page = tab(`${TREE}&at=e5d4`);
  const { editor } = page.analysis;
  const edits = [
    () => editor.promote(),
    () => editor.play(["a1"]),
    () => editor.remove(),
    () => page.go("#analyse?game=classic&moves=b2"),
    () => editor.clear(),
  ];
  const links = [page.link.value, ...edits.map((edit) => [edit(), page.link.value][1])];
  expect(new Set(links).size).toBe(5);
  for (const link of links.slice(0, -1).reverse()) expect([editor.undo(), page.link.value][1]).toBe(link);
  for (const link of links.slice(1)) expect([editor.redo(), page.link.value][1]).toBe(link);
});

test("an analysis lasts until it is cleared", ({ tab }) => {
  const page = tab(TREE);
  expect(tab("#rules").linkTo("analyse")).toBe(TREE);
  expect(tab("#analyse").link.value).toBe(TREE);
  page.go("#analyse?moves=a1");
  page.go(TREE);
  expect(kept(page)).toEqual(["moves=a1", "moves=e5d6c8.1-d4b2"]);
  page.analysis.editor.clear();
  expect(kept(page)).toEqual(["moves=a1"]);
  expect(tab("#analyse").link.value).toBe("#analyse");
});

test("Back restores what was deleted, and keeps what was added", ({ tab }) => {
  const page = tab("#analyse?moves=e5");
  const { editor } = page.analysis;
  const entry = () => [page.link.value, editor.snapshot.value] as const;
  const first = entry();
  editor.play(["d6"]);
  const second = entry();
  editor.remove();
  page.open(...second);
  expect(page.link.value).toBe("#analyse?moves=e5d6");
  page.open(...first);
  expect(page.link.value).toBe("#analyse?moves=e5d6&at=e5");
  page.go("#analyse?moves=a1");
  page.open(...first);
  expect(kept(page)).toEqual(["moves=a1", "moves=e5d6"]);
});

test("two tabs that edit one analysis both keep their work, also after a reload", ({ tab }) => {
  const [one, other] = [tab("#analyse?moves=e5"), tab("#analyse")];
  one.analysis.editor.play(["d6"]);
  other.analysis.editor.play(["d4"]);
  expect(kept(tab())).toEqual(["moves=e5d4", "moves=e5d6"]);
  expect(tab("#rules", undefined, one.analysis.editor.snapshot.value).linkTo("analyse")).toBe("#analyse?moves=e5d6");
});
