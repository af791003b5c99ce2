import type { SealedStore } from "../lib/core/settings/sealed_store.ts";
import { COMPUTER_USE } from "../lib/features/computer/settings.ts";

/** The sealed setting that turns computer use on. It is off unless it can be verified. */
export class Setting {
  isOn = false;
  #verified = "";

  constructor(private store: SealedStore, private path: string) {}

  /** Opens the seal again unless it was on and its files have not been touched. */
  async verify(): Promise<boolean> {
    const stamp = this.#stamp();
    if (this.isOn && stamp === this.#verified) return true;
    await this.store.load();
    // A save by the daemon, between the keyring's answer and the file's, is not tampering.
    if (this.store.state === "rejected") await this.store.load();
    this.#verified = stamp;
    return this.isOn = this.store.state === "sealed" && this.store.get(COMPUTER_USE) === "on";
  }

  #stamp(): string {
    return [this.path, this.store.withdrawals.path].map((path) => {
      try {
        const { ino, size, ctime } = Deno.statSync(path);
        return `${ino} ${size} ${ctime?.getTime()}`;
      } catch {
        return "missing";
      }
    }).join();
  }
}
