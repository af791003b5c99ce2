import { deadline } from "../../../base/async/deadline.ts";
import { KeyringAccount } from "../../../core/settings/keyring.ts";

/** Time for a person to answer the keyring's dialog, within the trial's own limit. */
const TIMEOUT_MS = 15_000;

/** Uses an entry of its own, and removes it. */
export async function keyringFaults(): Promise<string[]> {
  // One name, so that a removal which the user declines leaves one entry and no more.
  const entry = new KeyringAccount("doctor");
  const secret = crypto.randomUUID();
  let faults = ["the keyring answers"];
  async function trial(): Promise<void> {
    await entry.write(secret);
    faults = await entry.read() === secret ? [] : ["a secret is kept"];
    await entry.remove();
  }
  await deadline(trial(), TIMEOUT_MS, () => new Error("No answer.")).catch(() => {});
  return faults;
}
