import { effect } from "@preact/signals";
import type { Page } from "../state/page";

/** Keeps the address and the history in step with the page. Each entry also holds this browser tab's analysis. */
export function followAddress(page: Page): void {
  let written = page.steps.peek();
  const write = () => {
    const [link, snapshot, steps] = [page.link.value, page.analysis.editor.snapshot.value, page.steps.value];
    try {
      if (steps !== written && link !== location.hash) history.pushState(snapshot, "", link);
      else history.replaceState(snapshot, "", link);
      written = steps;
    } catch {
      // Safari and Firefox refuse more than about ten changes a second, which a held key makes.
      setTimeout(write, 1000);
    }
  };
  effect(write);
  addEventListener("popstate", ({ state }) => {
    page.open(location.hash, state ?? undefined);
    write();
  });
}
