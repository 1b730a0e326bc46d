/**
 * On a first visit, a book may be fetched before the service worker is there to cache it. It is then fetched once
 * more through the worker, usually from the browser's own cache.
 */
export function cacheEarlyBooks(): void {
  const workers = navigator.serviceWorker;
  if (!workers || workers.controller) return;
  const fetched = new Set<string>();
  const observer = new PerformanceObserver((entries) => {
    for (const { name } of entries.getEntries()) {
      if (name.endsWith(".book") && !fetched.has(name)) Promise.allSettled([fetch(name)]);
      fetched.add(name);
    }
  });
  workers.addEventListener("controllerchange", () => observer.observe({ type: "resource", buffered: true }));
}
