/** Starts Chrome with a pipe for DevTools, a scratch profile and no way out but a proxy. */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { type Browser, connect, type ConnectionTransport } from "puppeteer-core";
import { isSnap, shutOpeners, systemFlags } from "../../../os/platform/chrome.ts";
import { chromeEnvironment } from "../../../os/process/environment.ts";
import { PAGE_ANSWER_MS, VIEWPORT } from "../limits.ts";
import { CANARY_HOST } from "./policies.ts";

const MAX_DEVTOOLS_MESSAGE_BYTES = 256 * 1024 * 1024;

/** Each of these talks to Google, changes an address, or costs time for nothing. */
const DISABLED_FEATURES = [
  "AcceptCHFrame",
  "AutofillServerCommunication",
  "BackForwardCache",
  "CertificateTransparencyComponentUpdater",
  "DialMediaRouteProvider",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "IsolateSandboxedIframes",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PreconnectToSearch",
  "ProcessPerSiteUpToMainFrameThreshold",
  "RenderDocument",
  "Translate",
  "WebRtcHideLocalIpsWithMdns",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
  "WebUIReloadButton",
];

const FLAGS = [
  "--headless=new",
  "--remote-debugging-pipe",
  "--no-startup-window",
  // Chrome itself can look up no name, so whatever is outside an agent's context, and so has this
  // proxy, reaches nothing.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--proxy-server=http://nowhere.invalid:1",
  "--proxy-bypass-list=<-loopback>",
  "--disable-quic",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--deny-permission-prompts",
  `--disable-features=${DISABLED_FEATURES}`,
  "--disable-background-networking",
  "--disable-breakpad",
  "--disable-client-side-phishing-detection",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-domain-reliability",
  "--disable-extensions",
  "--disable-field-trial-config",
  "--disable-sync",
  "--metrics-recording-only",
  "--no-default-browser-check",
  "--no-first-run",
  "--no-pings",
  "--enable-automation",
  "--allow-pre-commit-input",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-dev-shm-usage",
  "--disable-hang-monitor",
  "--disable-search-engine-choice-screen",
  "--force-color-profile=srgb",
  "--hide-scrollbars",
  "--mute-audio",
];

/**
 * Chrome hands a `mailto:` address to the user's mail program without asking, unless it is blocked.
 * A managed policy replaces either list, and under one that replaces the second, "*" blocks the web.
 */
function preferences(isManaged: boolean): object {
  const unasked = ["mailto:*", "news:*", "snews:*"];
  return {
    policy: {
      url_blocklist: [CANARY_HOST, ...(isManaged ? unasked : ["*"])],
      url_allowlist: ["http://*", "https://*", "ws://*", "wss://*", "about:*", "blob:*", "data:*"],
    },
  };
}

export interface Chrome {
  browser: Promise<Browser>;
  exited: Promise<void>;
  /** Whether it was started for a computer whose policy decides which addresses open. */
  isManaged: boolean;
  /** Whether only its preferences keep it from handing an address to another program. */
  restsOnPreferences: boolean;
  /** Ends all of its processes. Nothing in its profile is worth a polite exit. */
  kill(): void;
}

export function startChrome(program: string, folder: string, { isManaged = false } = {}): Chrome {
  const profile = `${folder}/${isManaged ? "managed" : "profile"}`;
  Deno.mkdirSync(`${profile}/Default`, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(`${profile}/Default/Preferences`, JSON.stringify(preferences(isManaged)));
  const openers = shutOpeners(program, folder);
  const temp = isSnap(program) ? "/tmp" : folder;
  const child = spawn(program, [...FLAGS, ...systemFlags(), `--user-data-dir=${profile}`], {
    detached: true,
    env: chromeEnvironment(Deno.env.toObject(), { folder, temp, openers }),
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const exited = new Promise<void>((resolve) => {
    for (const event of ["exit", "error"]) child.on(event, () => resolve());
  });
  const kill = () => {
    try {
      if (child.pid) Deno.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  const browser = connect({
    transport: pipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable, kill),
    defaultViewport: VIEWPORT,
    protocolTimeout: PAGE_ANSWER_MS,
    downloadBehavior: { policy: "deny" },
    issuesEnabled: false,
  });
  return { browser, exited, kill, isManaged, restsOnPreferences: !openers };
}

/** DevTools messages, each ended by a zero byte. */
function pipeTransport(to: Writable, from: Readable, close: () => void): ConnectionTransport {
  const transport: ConnectionTransport = { send: (text) => void to.write(`${text}\0`), close };
  let pending: Buffer[] = [];
  let size = 0;
  for (const pipe of [to, from]) pipe.on("error", close);
  from.on("close", () => transport.onclose?.());
  from.on("data", (chunk: Buffer) => {
    for (let end; (end = chunk.indexOf(0)) !== -1; chunk = chunk.subarray(end + 1)) {
      const text = Buffer.concat([...pending, chunk.subarray(0, end)]).toString();
      [pending, size] = [[], 0];
      // Puppeteer expects each message in a task of its own.
      setImmediate(() => transport.onmessage?.(text));
    }
    pending.push(chunk);
    if ((size += chunk.length) > MAX_DEVTOOLS_MESSAGE_BYTES) close();
  });
  return transport;
}
