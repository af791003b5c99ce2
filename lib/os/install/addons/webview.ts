import { loadAddon } from "./load.ts";

export const { EventLoop, WebViewBuilder, WindowBuilder } = loadAddon<
  typeof import("webview-napi")
>("webview");
