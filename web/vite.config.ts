import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** The browser itself keeps the page from reaching any other site. The engine needs the last two rules. */
const POLICY = [
  "default-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self' blob:",
];

const securityPolicy: Plugin = {
  name: "security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY.join("; ") } },
  ],
};

const offline = VitePWA({
  registerType: "autoUpdate",
  workbox: {
    globPatterns: ["**/*.{html,js,css,wasm}"],
    maximumFileSizeToCacheInBytes: 2 ** 25,
    // The worker answers only for the page's own files. By default it would answer for every page in its folder.
    navigateFallback: null,
    ignoreURLParametersMatching: [/./],
    // An opening book is cached once it has been asked for. The limit drops those of earlier builds.
    runtimeCaching: [
      {
        urlPattern: /\/assets\/(draw|count)-[\w-]+\.book$/,
        handler: "CacheFirst",
        options: { cacheName: "ninefold-books", expiration: { maxEntries: 4 } },
      },
    ],
  },
  manifest: {
    name: "ninefold",
    short_name: "ninefold",
    description: "Play and study Ultimate Tic-Tac-Toe",
    theme_color: "#2b2a27",
    background_color: "#2b2a27",
    icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
  },
});

export default defineConfig({
  // The site works in any folder of any host.
  base: "./",
  plugins: [securityPolicy, offline],
  // The security policy allows no `data:` URLs.
  build: { assetsInlineLimit: 0 },
  server: { fs: { allow: [".", "../bindings/js/dist"] } },
});
