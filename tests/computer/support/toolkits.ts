/** How to start the same small editor in each toolkit. */
import { existsSync } from "node:fs";
import { once } from "node:events";
import { Form } from "./stage.ts";

const FOLDER = `${import.meta.dirname}/../toolkits`;

/** No name resolves in either browser, and neither updates itself or reports home. */
const CHROMIUM_FLAGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...["--disable-breakpad", "--disable-domain-reliability", "--metrics-recording-only"],
  ...["--no-proxy-server", "--no-pings", "--no-first-run", "--no-default-browser-check"],
  ...["--password-store=basic", "--disable-gpu", "--test-type", "--window-size=700,600"],
  // Its sandbox does not start as root or in most containers, and the page is our own.
  "--no-sandbox",
];
const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.update.enabled": false,
  "app.normandy.enabled": false,
  "extensions.update.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "dom.push.connection.enabled": false,
  "browser.region.update.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "toolkit.telemetry.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "browser.preonboarding.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "browser.shell.checkDefaultBrowser": false,
  "browser.newtabpage.enabled": false,
  "browser.newtab.preload": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "security.sandbox.warn_unprivileged_namespaces": false,
};

const FIREFOX = existsSync("/usr/bin/firefox-esr") ? "firefox-esr" : "firefox";

const python = (app) => ({
  app,
  command: ({ file }) => ["/usr/bin/python3", "-B", `${FOLDER}/${app}.py`, file],
});

/** `command` is given a `folder` of its own, the `file` to save in and the page's `url`. */
export const TOOLKITS = {
  "GTK 3": python("gtk3"),
  "GTK 4": python("gtk4"),
  Qt: python("qt"),
  Firefox: {
    app: FIREFOX,
    isWeb: true,
    command({ folder, url }) {
      const lines = Object.entries(FIREFOX_PREFERENCES)
        .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
      Deno.writeTextFileSync(`${folder}/user.js`, lines.join(""));
      return [FIREFOX, "--profile", folder, "--width", "700", "--height", "600", url];
    },
  },
  Chromium: {
    app: "chromium",
    isWeb: true,
    command: ({ folder, url }) => ["chromium", `--user-data-dir=${folder}`, ...CHROMIUM_FLAGS, url],
  },
  Tk: python("tk"),
};

/** Starts a program with a home of its own, and otherwise as the agent would. Disposing ends it. */
export function startAs(stage, agent, command) {
  const folder = Deno.makeTempDirSync({ dir: stage.world.folder });
  const [program, ...args] = command(folder);
  const env = {
    ...agent.env,
    HOME: folder,
    XDG_CONFIG_HOME: folder,
    XDG_DATA_HOME: folder,
    XDG_CACHE_HOME: folder,
  };
  const child = stage.start(program, args, env, folder);
  const exited = once(child, "exit");
  return Object.assign(new Form(child), {
    folder,
    async [Symbol.asyncDispose]() {
      Deno.kill(-child.pid, "SIGKILL");
      await exited;
    },
  });
}

/** A page posts its events to the server that it came from. */
export function startEditor(stage, agent, toolkit) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "POST") editor.hear(await request.text());
    const page = Deno.readFileSync(`${FOLDER}/page.html`);
    return new Response(page, { headers: { "content-type": "text/html" } });
  });
  stage.world.onClose(() => server.shutdown());
  const url = `http://127.0.0.1:${server.addr.port}/`;
  const editor = startAs(
    stage,
    agent,
    (folder) => toolkit.command({ folder, url, file: `${folder}/saved` }),
  );
  editor.saved = async () =>
    (await editor.next("saved")).text ?? Deno.readTextFileSync(`${editor.folder}/saved`);
  return editor;
}
