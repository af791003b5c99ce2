/**
 * The keyring's library connects in a constructor, which blocks for as long as the keyring stalls.
 * So it runs in a worker, which also keeps its connections: KeePassXC asks the user about each one.
 */
import { createRequire } from "node:module";
import "@napi-rs/keyring";

export interface Call {
  method: "getPassword" | "setPassword" | "deleteCredential" | "findAll";
  account?: string;
  secret?: string;
  /** Drops the account's connection first. */
  anew?: boolean;
}

/** `ms` is how long the call itself took. */
export type Outcome = { value?: unknown; error?: string; ms: number };

const ADDON = Object.keys(createRequire(import.meta.url).cache)
  .find((path) => /\/keyring(\.[\w-]+)?\.node$/.test(path));

/**
 * Text, so that it is inside every kind of build, and an upgrade cannot remove it. The
 * worker shares the process's permissions, and so loses those that it revokes.
 */
const SOURCE = `
const addon = { exports: {} };
process.dlopen(addon, ${JSON.stringify(ADDON)});
const { AsyncEntry, findCredentialsAsync } = addon.exports;
const entries = new Map();

function perform({ method, account, secret, anew }) {
  if (method === "findAll") return findCredentialsAsync("Pond");
  if (anew) entries.delete(account);
  if (!entries.has(account)) {
    // Unpinned, the library falls back to the kernel's key store, which a reboot empties.
    entries.set(account, new AsyncEntry("Pond", account, { linux: { store: "secret-service" } }));
  }
  return entries.get(account)[method](secret);
}

onmessage = async ({ data: { id, call } }) => {
  const start = performance.now();
  const outcome = await Promise.try(perform, call)
    .then((value) => ({ value }), (error) => ({ error: String(error) }));
  postMessage({ id, ...outcome, ms: performance.now() - start });
};`;

const waiting = new Map<number, (outcome: Outcome) => void>();
let worker: Worker | undefined;
let lastId = 0;

/** Never rejects. It does not resolve while the keyring waits for a person. */
export function callKeyring(call: Call): Promise<Outcome> {
  return new Promise((resolve) => {
    waiting.set(++lastId, resolve);
    (worker ??= startWorker()).postMessage({ id: lastId, call });
  });
}

function startWorker(): Worker {
  const started = new Worker(`data:text/javascript,${encodeURIComponent(SOURCE)}`, {
    type: "module",
  });
  started.onmessage = ({ data }) => {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  };
  started.onerror = (event) => {
    event.preventDefault();
    worker = undefined;
    for (const settle of waiting.values()) settle({ error: "The worker failed.", ms: 0 });
    waiting.clear();
  };
  return started;
}
