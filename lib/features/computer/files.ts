import type { Home } from "../../os/home.ts";

/** pond-computer's files in the Pond folder. */
export function computerFiles({ root }: Home): { socket: string; lock: string; log: string } {
  return {
    socket: `${root}/computer.sock`,
    lock: `${root}/computer.lock`,
    log: `${root}/computer.log`,
  };
}
