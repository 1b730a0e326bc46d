import { effect } from "@preact/signals";
import type { Page } from "../state/page";

/** Tells the page of other tabs' writes, and asks the browser to keep the storage. */
export function followStorage({ store, library, isPersistent }: Page): void {
  addEventListener("storage", ({ key }) => store.changed(key));
  // A page gets no events while it is in the back-forward cache.
  addEventListener("pageshow", ({ persisted }) => persisted && store.changed(null));
  // Firefox asks the user, so the request waits until there is something to keep.
  effect(() => {
    if (!library.hasWork.value) return;
    navigator.storage?.persist?.().then(
      (isGranted) => {
        isPersistent.value = isGranted;
      },
      () => {},
    );
  });
}
