import { loadAddon } from "./load.ts";

export const { AsyncEntry, findCredentialsAsync } = loadAddon<typeof import("@napi-rs/keyring")>(
  "keyring",
);
