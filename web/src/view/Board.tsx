// The board, for both games and every tab. It draws a `State`, and knows no rule.
// biome-ignore-all lint/a11y/useSemanticElements: a table cannot share a CSS grid with the small boards.
// biome-ignore-all lint/a11y/useFocusableInteractive: the cells take the focus, and not their rows.

import type { Cell, Move, State } from "ninefold";
import { useRef, useState } from "preact/hooks";
import { opponentOf } from "../state/round";
import { useBoardFocus } from "./focus";
import { Mark } from "./Icon";
import { boardName, letter } from "./words";

/** A finger that stays longer only points. */
const TAP_MS = 500;

/** A few characters on a cell. */
export interface Badge {
  /** A value fills an empty cell. A flag sits on a move's corner, with a faint mark if that move is not on the board. */
  kind: "value" | "flag";
  text: string;
  /** The same for a screen reader. */
  label: string;
  /** A class, for its colour. */
  tone: string;
}

export interface BoardProps {
  state: State;
  /** Without it, the board takes no marks. */
  onMove?: ((move: Move) => void) | undefined;
  hint?: Move | undefined;
  badges?: Record<Move, Badge> | undefined;
  /** Whether the arrow keys are the board's wherever the focus is. If not, a click leaves them to the page. */
  ownsArrows?: boolean;
  takesFocus?: boolean;
  /** Whether it shows a line that has not been played. */
  isPreview?: boolean;
}

export function Board({ state, onMove, hint, badges, ownsArrows, takesFocus, isPreview }: BoardProps) {
  const { cells, width } = state;
  const isClassic = state.game === "classic";
  const touchedAt = useRef<number | undefined>(undefined);
  const [pointed, setPointed] = useState<number | undefined>(undefined);
  const canMove = onMove !== undefined;
  const { focus, setFocus, gridProps } = useBoardFocus(state, { canMove, hint, ownsArrows, takesFocus });

  const renderCell = (cell: Cell, index: number) => {
    const isOpen = canMove && cell.legal;
    const badge = badges?.[cell.name];
    const classes = {
      legal: isOpen,
      last: cell.name === state.lastMove,
      hint: cell.name === hint,
      pointed: isOpen && index === pointed,
      closed: cell.board !== null && state.boards[cell.board] !== "open",
      winning: isClassic && state.line?.includes(cell.place),
    };
    const onClick = (event: MouseEvent) => {
      const wasHeld = event.timeStamp - (touchedAt.current ?? event.timeStamp) > TAP_MS && event.detail > 0;
      touchedAt.current = undefined;
      setFocus(index);
      if (isOpen && !wasHeld) onMove(cell.name);
    };
    return (
      <button
        key={cell.name}
        type="button"
        role="gridcell"
        class={classNames("cell", classes)}
        data-cell={cell.name}
        style={{ gridColumn: track(index % width), gridRow: track(Math.floor(index / width)) }}
        tabIndex={index === focus ? 0 : -1}
        aria-label={describe(state, cell, [cell.name === hint && "suggested move", badge?.label])}
        aria-disabled={!isOpen}
        onClick={onClick}
        onPointerEnter={() => setPointed(index)}
        onPointerLeave={() => setPointed(undefined)}
        onPointerDown={(event) => {
          touchedAt.current = event.pointerType === "touch" ? event.timeStamp : undefined;
        }}
        onFocus={(event) => {
          setFocus(index);
          if (event.currentTarget.matches(":focus-visible")) setPointed(index);
        }}
        onBlur={() => setPointed((old) => (old === index ? undefined : old))}
      >
        {cell.mark && <Mark side={cell.mark} />}
        {!cell.mark && (badge ? badge.kind === "flag" : classes.pointed) && <Mark side={state.toMove} class="ghost" />}
        {badge && <span class={`${badge.kind} ${badge.tone}`}>{badge.text}</span>}
      </button>
    );
  };

  const lines = Array.from({ length: width }, (_, line) => line);
  const sendsTo = (canMove && pointed !== undefined && cells[pointed]?.sendsTo) || [];
  return (
    <div
      class={classNames(`board ${state.game}`, { confined: state.playable.length === 1, preview: isPreview })}
      data-fen={state.fen}
    >
      <div class="ranks" aria-hidden="true">
        {lines.map((row) => (
          <span key={row} style={{ gridRow: track(row) }}>
            {cells[row * width]?.name[1]}
          </span>
        ))}
      </div>
      <div class="files" aria-hidden="true">
        {lines.map((column) => (
          <span key={column} style={{ gridColumn: track(column) }}>
            {cells[column]?.name[0]}
          </span>
        ))}
      </div>
      <div class="plates" aria-hidden="true">
        {isClassic ? <div class="plate" /> : <Plates state={state} sendsTo={sendsTo} />}
      </div>
      <div
        {...gridProps}
        class="cells"
        role="grid"
        aria-label="Board"
        onContextMenu={(event) => touchedAt.current !== undefined && event.preventDefault()}
      >
        {lines.map((row) => (
          <div key={row} role="row">
            {cells.slice(row * width, (row + 1) * width).map((cell, column) => renderCell(cell, row * width + column))}
          </div>
        ))}
      </div>
      {state.line && <Strike line={state.line} />}
    </div>
  );
}

/** The small boards, behind their cells. */
function Plates({ state, sendsTo }: { state: State; sendsTo: number[] }) {
  return state.boards.map((owner, board) => {
    const isNext = sendsTo.includes(board);
    const classes = { playable: state.playable.includes(board), winning: state.line?.includes(board), next: isNext };
    return (
      <div key={board} class={classNames(`plate ${owner}`, classes)} data-board={board}>
        {(owner === "x" || owner === "o") && <Mark side={owner} class="giant" />}
        {owner === "dead" && <span class="epitaph">dead</span>}
        {isNext && <span class="tag">{letter(opponentOf(state.toMove))} next</span>}
      </div>
    );
  });
}

/** A stroke through the winning three, which shows them without colour. */
function Strike({ line: [from, , to] }: { line: [number, number, number] }) {
  const [x, y] = [(place: number) => place % 3, (place: number) => Math.floor(place / 3)];
  const [dx, dy] = [(x(to) - x(from)) / 6, (y(to) - y(from)) / 6];
  return (
    <svg class="strike" viewBox="-0.5 -0.5 3 3" aria-hidden="true">
      <path pathLength={1} d={`M${x(from) - dx} ${y(from) - dy}L${x(to) + dx} ${y(to) + dy}`} />
    </svg>
  );
}

function describe(state: State, cell: Cell, extras: (string | false | undefined)[]): string {
  const owner = cell.board === null ? undefined : state.boards[cell.board];
  const fate = owner === "dead" ? " is dead" : owner === "x" || owner === "o" ? ` won by ${letter(owner)}` : "";
  const [first, second] = cell.sendsTo;
  const destination = first !== undefined && (second === undefined ? `the ${boardName(first)}` : "any open board");
  return [
    cell.name,
    cell.mark ? letter(cell.mark) : "empty",
    cell.name === state.lastMove && "last move",
    state.line?.includes(cell.board ?? cell.place) && "winning line",
    cell.board !== null && boardName(cell.board) + fate,
    destination && `sends ${letter(opponentOf(state.toMove))} to ${destination}`,
    ...extras,
  ]
    .filter(Boolean)
    .join(", ");
}

/** A row's or a column's grid track. After every third comes a track for the gap between small boards. */
function track(line: number): string {
  return String(line + Math.floor(line / 3) + 1);
}

function classNames(always: string, optional: Record<string, unknown>): string {
  return [always, ...Object.keys(optional).filter((name) => optional[name])].join(" ");
}
