import { Mark } from "./Icon";
import { percent } from "./words";

/** Who stands better: X's expected score, from 0 to 1. */
export function Bar({ expected, isProven }: { expected: number | undefined; isProven: boolean }) {
  const share = percent(expected ?? 0.5, isProven);
  const figure = (number: number) => <b>{expected === undefined ? "–" : `${number}%`}</b>;
  const label = expected === undefined ? "No evaluation" : `Expected score: X ${share}%, O ${100 - share}%`;
  return (
    <div class={expected === undefined ? "row bar idle" : "row bar"} role="img" aria-label={label}>
      <Mark side="x" />
      {figure(share)}
      <div class="track">
        <div style={{ width: `${share}%` }} />
      </div>
      {figure(100 - share)}
      <Mark side="o" />
    </div>
  );
}
