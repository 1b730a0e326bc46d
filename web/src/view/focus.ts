// The keyboard's focus on the board. One cell at a time is a tab stop, and the arrows move it.

import type { Move, State } from "ninefold";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "./hooks";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface FocusSettings {
  canMove: boolean;
  hint: Move | undefined;
  ownsArrows: boolean | undefined;
  takesFocus: boolean | undefined;
}

/** `focus` is an index of `state.cells`. `gridProps` go on the element that holds a button for each. */
export function useBoardFocus(state: State, { canMove, hint, ownsArrows, takesFocus }: FocusSettings) {
  const { cells, width } = state;
  const isClassic = state.game === "classic";
  const grid = useRef<HTMLDivElement>(null);
  const [focus, setFocus] = useState(isClassic ? 0 : cells.length >> 1);

  const focusOn = (index: number, options: FocusOptions = {}) => {
    setFocus(index);
    grid.current?.querySelectorAll("button")[index]?.focus(options);
  };
  const moveFocus = (across: number, down: number) => {
    const within = (line: number) => Math.max(0, Math.min(line, width - 1));
    focusOn(width * within(Math.floor(focus / width) + down) + within((focus % width) + across));
  };
  const arrows = Object.entries(ARROWS).map(([key, [across, down]]) => [key, () => moveFocus(across, down)]);
  useKeys(ownsArrows ? Object.fromEntries(arrows) : {});

  useLayoutEffect(() => {
    if (takesFocus) focusOn(focus, { preventScroll: true });
  }, []);
  // The focus follows the play to the board that the mover is sent to, and to a hint.
  useLayoutEffect(() => {
    const isStranded = canMove && !isClassic && !cells[focus]?.legal;
    const legal = cells.filter((cell) => cell.legal);
    const target =
      legal.find((cell) => cell.name === hint) ?? (isStranded && (legal.find((cell) => cell.place === 4) ?? legal[0]));
    if (!target) return;
    if (grid.current?.contains(document.activeElement)) focusOn(cells.indexOf(target), { preventScroll: true });
    else setFocus(cells.indexOf(target));
  }, [state.fen, canMove, hint]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = ARROWS[event.key] ?? ({ Home: [-width, 0], End: [width, 0] } as typeof ARROWS)[event.key];
    if (event.key === "Escape") (event.target as HTMLElement).blur();
    // A board that takes no marks leaves the arrows to the page, unless it owns them.
    if (!step || !(canMove || ownsArrows) || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveFocus(...step);
  };
  const onMouseDown = (event: MouseEvent) => {
    if (ownsArrows) return;
    event.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur();
  };

  return { focus, setFocus, gridProps: { ref: grid, onKeyDown, onMouseDown } };
}
