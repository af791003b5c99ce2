import { keyringAccount } from "../../../core/settings/keyring.ts";

/** Uses an entry of its own, and removes it. */
export async function keyringFaults(): Promise<string[]> {
  const entry = keyringAccount(`doctor-${crypto.randomUUID()}`);
  const secret = crypto.randomUUID();
  try {
    await entry.write(secret);
    const kept = await entry.read().finally(entry.remove);
    return kept === secret ? [] : ["a secret is kept"];
  } catch {
    return ["the keyring answers"];
  }
}
