import type { Side, State } from "ninefold";
import type { ComponentChildren } from "preact";
import { Mark } from "./Icon";

interface StageProps {
  /** What the board shows. */
  state: State;
  /** What stands above the board. */
  head: ComponentChildren;
  board: ComponentChildren;
  /** Right below the board on a phone, and below the panel on a wide screen. */
  controls: ComponentChildren;
  /** Below everything else. */
  footer?: ComponentChildren;
  children: ComponentChildren;
}

/** A board with its panel. */
export function Stage({ state, head, board, controls, footer, children }: StageProps) {
  return (
    <div class="stage">
      <div class="table">
        <div class="head">
          {head}
          {state.result === "none" && <span class="aside move-number">Move {state.moveNumber}</span>}
        </div>
        {board}
      </div>
      <div class="side">
        <div class="controls">{controls}</div>
        <div class="panel">{children}</div>
        {footer && <div class="footer">{footer}</div>}
      </div>
    </div>
  );
}

interface StatusProps {
  side?: Side | undefined;
  /** Said first, to a screen reader alone. */
  spoken?: string | false;
  isBusy?: boolean;
  children: ComponentChildren;
}

export function Status({ side, spoken, isBusy, children }: StatusProps) {
  return (
    <p class="status" role="status">
      {side && <Mark side={side} />}
      {spoken && <span class="unseen">{spoken} </span>}
      <span>{children}</span>
      {isBusy && <span class="spinner" />}
    </p>
  );
}
