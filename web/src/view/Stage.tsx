import type { Side } from "ninefold";
import type { ComponentChildren } from "preact";
import { Board, type BoardProps } from "./Board";
import { Mark } from "./Icon";

interface StageProps extends BoardProps {
  /** The board starts afresh when this changes. The default is the kind of game. */
  boardKey?: string | number;
  /** These two stand above the board. */
  status: ComponentChildren;
  bar?: ComponentChildren;
  /** Right below the board on a phone, and below the panel on a wide screen. */
  controls: ComponentChildren;
  /** Below everything else. */
  footer?: ComponentChildren;
  children: ComponentChildren;
}

/** A board with its panel. */
export function Stage({ boardKey, status, bar, controls, footer, children, ...board }: StageProps) {
  const { game, result, moveNumber } = board.state;
  return (
    <div class="stage">
      <div class="table">
        <div class="head">
          {status}
          {bar}
          {result === "none" && <span class="aside move-number">Move {moveNumber}</span>}
        </div>
        <Board key={boardKey ?? game} {...board} />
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
    <p class="row status" role="status">
      {side && <Mark side={side} />}
      {spoken && <span class="unseen">{spoken} </span>}
      <span>{children}</span>
      {isBusy && <span class="spinner" />}
    </p>
  );
}
