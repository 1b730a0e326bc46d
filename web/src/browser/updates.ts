import { effect } from "@preact/signals";
import type { Page } from "../state/page";

const CHECK_MS = 10 * 60_000;

/** Offers a reload once the host has another build, as the files of this one may be gone. */
export function watchForUpdates({ notices, tab, thinker }: Page): void {
  const running = scriptOf(document);
  let offered = running;

  const compare = async () => {
    const response = await fetch(location.pathname, { cache: "no-cache" });
    const latest = response.ok && scriptOf(new DOMParser().parseFromString(await response.text(), "text/html"));
    if (!latest || latest === running || latest === offered) return;
    offered = latest;
    notices.show("There is a new version of this page.", { label: "Reload", run: () => location.reload() });
  };
  // A service worker answers with its own build until a new worker replaces it. Offline, both steps may fail.
  const check = () => {
    const worker = navigator.serviceWorker?.getRegistration().then((registration) => registration?.update());
    Promise.allSettled([worker, compare()]);
  };

  navigator.serviceWorker?.addEventListener("controllerchange", () => Promise.allSettled([compare()]));
  document.addEventListener("visibilitychange", () => document.hidden || check());
  addEventListener("focus", check);
  setInterval(check, CHECK_MS);
  effect(() => {
    void [tab.value, thinker.failure.value];
    check();
  });
}

/** The name of a build's first script, which holds a hash of the whole build. */
function scriptOf(page: Document): string | undefined {
  return page.querySelector("script[type=module]")?.getAttribute("src") ?? undefined;
}
