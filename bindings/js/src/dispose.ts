/// <reference lib="esnext.disposable" preserve="true" />

/** The key that `using` calls. Where a browser lacks it, compilers that rewrite `using` look for this one. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
