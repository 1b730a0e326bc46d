// Moves as text that can be clicked.

import type { Move, MoveReview, Position } from "ninefold";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { numbering, prefix, tokens } from "../state/movetext";
import type { Path, Tree } from "../state/tree";
import { GLYPHS } from "./words";

interface MoveListProps {
  start: Position;
  tree: Tree;
  path: Path;
  onShow: (path: Path) => void;
  /** On the main line's moves. */
  notes?: MoveReview[] | undefined;
  /** What shows while there are no moves. */
  children?: ComponentChildren;
}

/** The main line in two columns, broken by its variations. Only the current move is a tab stop. */
export function MoveList({ start, tree, path, onShow, notes, children }: MoveListProps) {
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
  const variation = (branch: Tree[number], before: Path) => (
    <div key={`${before}/${branch.move}`} class="variation">
      {[...tokens([branch], before)].map((token) =>
        typeof token === "string"
          ? token
          : button(
              token.path,
              "",
              `${prefix(numberOf(token.path.length - 1), token.startsRun)} ${token.path.at(-1)}`.trim(),
            ),
      )}
    </div>
  );
  const rows = ([main, ...others]: Tree, before: Path, startsRun: boolean): ComponentChildren[] => {
    if (!main) return [];
    const [to, { number, side }] = [[...before, main.move], numberOf(before.length)];
    const label = notes?.[before.length]?.label;
    const glyph = label && GLYPHS[label];
    const text = [main.move, glyph && <b aria-hidden="true">{glyph}</b>, glyph && <span class="unseen"> {label}</span>];
    return [
      (side === "x" || startsRun) && (
        <span key={`${to}.`} class="number">
          {number}
        </span>
      ),
      button(to, `by-${side} ${glyph ? label : ""}`, text),
      ...others.map((other) => variation(other, before)),
      ...rows(main.replies, to, others.length > 0),
    ];
  };
  return (
    <section ref={list} class="card moves" aria-label="Moves">
      {tree.length ? <div class="columns">{rows(tree, [], true)}</div> : <p class="aside">{children}</p>}
    </section>
  );
}

interface LineProps {
  from: Position;
  moves: readonly Move[];
  /** How many of them the board shows. */
  shown?: number;
  onShow: (shown: number) => void;
  /** Is told how many moves lead to the one under the mouse. */
  onPoint?: (shown: number | undefined) => void;
}

/** One line of play, as running text. */
export function Line({ from, moves, shown, onShow, onPoint }: LineProps) {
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
        </button>
      ))}
    </div>
  );
}
