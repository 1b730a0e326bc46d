// Moves as text that can be clicked.

import type { Move, MoveReview, Node, Position, Tree } from "ninefold";
import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Path } from "../state/tree";
import { numbering, prefix, tokens } from "./numbering";
import { GLYPHS } from "./words";

/** PGN's glyphs from 1 on. */
const PGN_GLYPHS = ["!", "?", "!!", "??", "!?", "?!"];

interface MoveListProps {
  start: Position;
  tree: Tree;
  path: Path;
  onShow: (path: Path) => void;
  /** The comment before the first move. */
  comment?: string;
  /** On the main line's moves. */
  notes?: MoveReview[] | undefined;
  /** What shows while there are no moves. */
  children?: ComponentChildren;
}

/** The main line in two columns, broken by its variations. Only the current move is a tab stop. */
export function MoveList({ start, tree, path, onShow, comment, notes, children }: MoveListProps) {
  const list = useRef<HTMLElement>(null);
  const numberOf = useMemo(() => numbering(start), [start]);
  const current = String(path);
  useLayoutEffect(() => {
    // `scrollIntoView` would scroll the page too.
    const [box, shown] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current]")];
    box?.scrollTo({ top: shown ? shown.offsetTop - box.clientHeight / 2 : 0 });
    if (box?.contains(document.activeElement)) shown?.focus({ preventScroll: true });
  }, [current, notes]);

  const button = (to: Path, kind: string, text: ComponentChildren) => (
    <button
      key={String(to)}
      type="button"
      class={`move ${kind}`}
      tabIndex={String(to) === (current || tree[0]?.move) ? 0 : -1}
      aria-current={String(to) === current ? "step" : undefined}
      onClick={() => onShow(to)}
    >
      {text}
    </button>
  );
  const remark = (text: string | undefined) => text && <span class="comment"> {text} </span>;
  const variation = (branch: Node, before: Path) => (
    <div key={`${before}/${branch.move}`} class="variation">
      {[...tokens([branch], before)].map((token) => {
        if (typeof token === "string") return token;
        const { node, path, startsRun } = token;
        const text = `${prefix(numberOf(path.length - 1), startsRun)} ${node.move}${glyphsOf(node)}`.trim();
        return (
          <Fragment key={String(path)}>
            {remark(node.commentBefore)}
            {button(path, "", text)}
            {remark(node.comment)}
          </Fragment>
        );
      })}
    </div>
  );
  const rows = ([main, ...others]: Tree, before: Path, startsRun: boolean): ComponentChildren[] => {
    if (!main) return [];
    const [to, { number, side }] = [[...before, main.move], numberOf(before.length)];
    const label = notes?.[before.length]?.label;
    const glyph = label && GLYPHS[label];
    const verdict = glyph && (
      <>
        <b aria-hidden="true">{glyph}</b>
        <span class="unseen"> {label}</span>
      </>
    );
    const paragraph = (key: string, text: string | undefined) =>
      text && (
        <p key={`${to}${key}`} class="comment">
          {text}
        </p>
      );
    return [
      paragraph("<", main.commentBefore),
      (side === "x" || startsRun || main.commentBefore) && (
        <span key={`${to}.`} class="number">
          {number}
        </span>
      ),
      button(to, `by-${side} ${glyph ? label : ""}`, [main.move, verdict || glyphsOf(main)]),
      paragraph(">", main.comment),
      ...others.map((other) => variation(other, before)),
      ...rows(main.replies, to, others.length > 0 || Boolean(main.comment)),
    ];
  };
  return (
    <section ref={list} class="card moves" aria-label="Moves">
      {comment && <p class="comment">{comment}</p>}
      {tree.length ? <div class="columns">{rows(tree, [], true)}</div> : <p class="aside">{children}</p>}
    </section>
  );
}

function glyphsOf({ glyphs = [] }: Node): string {
  return glyphs.map((glyph) => PGN_GLYPHS[glyph - 1] ?? ` $${glyph}`).join("");
}

/** How many other moves are mirror images of one, and so have its value. */
export function Mirrors({ moves }: { moves: Move[] }) {
  if (moves.length === 0) return null;
  const text = `or its mirror image${moves.length > 1 ? "s" : ""} ${moves.join(", ")}`;
  return (
    <small class="mirrors" title={text}>
      <span aria-hidden="true">+{moves.length}</span>
      <span class="unseen">, {text}</span>
    </small>
  );
}

interface LineProps {
  from: Position;
  moves: readonly Move[];
  /** How many of them the board shows. */
  shown?: number;
  onShow: (shown: number) => void;
  /** What follows the first move. */
  afterFirst?: ComponentChildren;
  /** Is told how many moves lead to the one under the mouse. */
  onPoint?: (shown: number | undefined) => void;
}

/** One line of play, as running text. */
export function Line({ from, moves, shown, onShow, afterFirst, onPoint }: LineProps) {
  const numberOf = useMemo(() => numbering(from), [from]);
  return (
    <div class="line" onPointerLeave={() => onPoint?.(undefined)}>
      {moves.map((move, ply) => (
        <button
          key={ply}
          type="button"
          class="move"
          tabIndex={ply === 0 ? 0 : -1}
          aria-current={ply + 1 === shown ? "step" : undefined}
          onClick={() => onShow(ply + 1)}
          onPointerMove={(event) => event.pointerType === "mouse" && onPoint?.(ply + 1)}
        >
          <small>{prefix(numberOf(ply), ply === 0)}</small>
          {move}
          {ply === 0 && afterFirst}
        </button>
      ))}
    </div>
  );
}
