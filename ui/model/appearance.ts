import { computed, effect, signal } from "@preact/signals";
import { PALETTES } from "../../lib/core/terminal/palette.ts";
import { tell } from "../link/daemon.ts";
import { accelerated, onHost, post } from "../link/host.ts";
import { agents, state } from "./state.ts";

const BEAT_MS = 900;
/** The window's size is kept once it has been still for this long. */
const RESIZED_MS = 200;

function media(query: string): { readonly value: boolean } {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => matches.value = list.matches);
  return matches;
}

const systemDark = media("(prefers-color-scheme: dark)");
const reducedMotion = media("(prefers-reduced-motion: reduce)");
const theme = computed(() => state.value.preferences.theme);

export const dark = computed(() =>
  theme.value === "system" ? systemDark.value : theme.value === "dark"
);
export const palette = computed(() => dark.value ? PALETTES.dark : PALETTES.light);
export const fontSize = computed(() => state.value.preferences.fontSize);

export const usesWebgl = computed(() => accelerated && state.value.preferences.webgl);

/** Whether the window has the keyboard. */
export const windowFocused = signal(document.hasFocus());
export const windowVisible = signal(!document.hidden);

/** Working blobs move on this count. A CSS animation would repaint the window on every frame. */
export const beat = signal(0);

export function followAppearance(): void {
  const root = document.documentElement;
  root.toggleAttribute("data-accelerated", accelerated);
  windowFocused.value = document.hasFocus();
  addEventListener("focus", () => windowFocused.value = true);
  addEventListener("blur", () => windowFocused.value = false);
  document.addEventListener("visibilitychange", () => windowVisible.value = !document.hidden);

  keepFrame();
  // A terminal measures each character once, so these must be ready before it first draws one.
  for (const font of document.fonts) font.load().catch(reportError);

  effect(() => post({ type: "theme", theme: theme.value }));
  effect(() => {
    root.dataset.theme = dark.value ? "dark" : "light";
    root.style.setProperty("--terminal", palette.value.background);
    tell("view.set", { dark: dark.value });
  });

  const moving = computed(() =>
    windowVisible.value && !reducedMotion.value &&
    agents.value.some((agent) => agent.status === "working")
  );
  effect(() => {
    if (!moving.value) return;
    const timer = setInterval(() => beat.value++, BEAT_MS);
    return () => clearInterval(timer);
  });
}

function keepFrame(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(() => post({ type: "resized" }), RESIZED_MS);
  });
  onHost("frame", ({ isMaximized }) => {
    const size = isMaximized ? {} : { width: innerWidth, height: innerHeight };
    tell("view.set", { frame: { ...size, isMaximized } });
  });
}
