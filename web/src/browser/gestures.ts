// One gesture does one thing. Otherwise the second half of a double tap, or a held key, would act on whatever the
// first half has put under the finger or the focus. A control with `data-repeats`, such as Next move, is exempt.

/** Safari on a touch screen does not count taps in `detail`, so a double tap is also told by time and distance. */
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

export function ignoreRepeatedGestures(): void {
  let last: MouseEvent | undefined;

  const isRepeat = (event: MouseEvent): boolean => {
    const control = controlOf(event);
    if (!last || !control || (control.hasAttribute("data-repeats") && control === controlOf(last))) return false;
    const distance = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    const isSoon = event.detail > 1 || event.timeStamp - last.timeStamp < DOUBLE_TAP.milliseconds;
    return isSoon && distance < DOUBLE_TAP.pixels;
  };
  const onClick = (event: MouseEvent) => {
    // The keyboard and screen readers click with no count.
    if (event.detail === 0) return;
    if (isRepeat(event)) ignore(event);
    last = event;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const isPress = event.key === "Enter" || (event.key === " " && controlOf(event));
    const mayRepeat = event.target instanceof Element && event.target.closest("textarea, [data-repeats]");
    if (event.repeat && isPress && !mayRepeat) ignore(event);
  };

  addEventListener("click", onClick, true);
  // A menu opens, and the focus moves, before the click.
  addEventListener("mousedown", (event) => isRepeat(event) && ignore(event), true);
  addEventListener("keydown", onKeyDown, true);
}

/** The control that an event is for. A click on a dialog's backdrop is for the dialog. */
function controlOf({ target }: Event): Element | null {
  if (target instanceof HTMLDialogElement) return target;
  return target instanceof Element ? target.closest("button, a, select") : null;
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
