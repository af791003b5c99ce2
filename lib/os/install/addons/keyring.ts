import { loadAddon } from "./load.ts";

export const { AsyncEntry } = loadAddon<typeof import("@napi-rs/keyring")>("keyring");
