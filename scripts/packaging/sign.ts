/** Signs and notarizes Pond.app with Apple's tools. Not yet run on macOS. */
import { HELPER_APP } from "../../lib/os/install/layout.ts";
import { ADDONS } from "./addons.ts";
import { scratchFolder, template, write } from "./files.ts";
import { run } from "./run.ts";

/** What codesign calls a signature that names nobody. */
export const AD_HOC = "-";

/** V8 compiles code as it runs, and Deno's FFI makes its trampolines outside V8's JIT memory. */
const DENO_NEEDS = ["cs.allow-jit", "cs.allow-unsigned-executable-memory"];
/** The hardened runtime loads an addon from the same team, and an ad hoc signature has no team. */
const WITHOUT_TEAM = ["cs.disable-library-validation"];
/**
 * macOS holds the daemon responsible for what runs in its terminals. Without these it denies a
 * command in silence, and with them it asks the user.
 */
const TERMINALS_NEED = [
  "automation.apple-events",
  "device.audio-input",
  "device.camera",
  "personal-information.addressbook",
  "personal-information.calendars",
  "personal-information.location",
  "personal-information.photos-library",
];

interface Signature {
  /** Below Pond.app. A bundle's signature is that of its executable. */
  path: string;
  identifier: string;
  /** A property list, for code that needs exceptions from the hardened runtime. */
  entitlements?: string;
}

/** In the order of signing: a bundle seals the signatures inside it. */
export function signatures(identity: string): Signature[] {
  const plain = entitlements(DENO_NEEDS);
  const addonsNeed = [...DENO_NEEDS, ...(identity === AD_HOC ? WITHOUT_TEAM : [])];
  const withAddons = entitlements(addonsNeed);
  const forTerminals = entitlements([...addonsNeed, ...TERMINALS_NEED]);
  return [
    ...[...Object.keys(ADDONS).map((name) => `${name}.node`), "spawn-helper"].map((name) => ({
      path: `Contents/Frameworks/${name}`,
      identifier: `app.pond.${name}`,
    })),
    {
      path: `Contents/Helpers/${HELPER_APP}`,
      identifier: "app.pond.computer",
      entitlements: withAddons,
    },
    { path: "Contents/MacOS/pond", identifier: "app.pond.cli", entitlements: plain },
    { path: "Contents/MacOS/pond-relay", identifier: "app.pond.relay", entitlements: plain },
    { path: "Contents/MacOS/pond-ptyd", identifier: "app.pond.ptyd", entitlements: forTerminals },
    { path: "", identifier: "app.pond.Pond", entitlements: forTerminals },
  ];
}

function entitlements(names: string[]): string {
  const KEYS = names.map((name) => `<key>com.apple.security.${name}</key><true/>`).join("\n  ");
  return template("entitlements.plist", { KEYS });
}

export async function sign(app: string, identity: string): Promise<void> {
  using scratch = scratchFolder();
  const file = `${scratch.path}/entitlements.plist`;
  for (const { path, identifier, entitlements } of signatures(identity)) {
    if (entitlements) write(file, entitlements);
    await run("/usr/bin/codesign", [
      ...["--sign", identity, "--force", "--options", "runtime", "--identifier", identifier],
      identity === AD_HOC ? "--timestamp=none" : "--timestamp",
      ...(entitlements ? ["--entitlements", file] : []),
      `${app}/${path}`,
    ]);
  }
  await run("/usr/bin/codesign", ["--verify", "--deep", "--strict", app]);
}

/** `profile` names credentials that `xcrun notarytool store-credentials` has saved. */
export async function notarize(app: string, profile: string): Promise<void> {
  using scratch = scratchFolder();
  const zip = `${scratch.path}/Pond.zip`;
  const notarytool = (...args: string[]) =>
    run("/usr/bin/xcrun", ["notarytool", ...args, "--keychain-profile", profile]);
  await run("/usr/bin/ditto", ["-c", "-k", "--keepParent", app, zip]);
  const { id, status } = JSON.parse(
    await notarytool("submit", zip, "--wait", "--output-format", "json"),
  );
  if (status !== "Accepted") {
    throw new Error(`Apple did not notarize Pond.app: ${status}\n${await notarytool("log", id)}`);
  }
  await run("/usr/bin/xcrun", ["stapler", "staple", app]);
  await run("/usr/sbin/spctl", ["--assess", "--type", "execute", app]);
}
