/** Between the daemon and `pond service updates`. */
import * as z from "zod";

export const SERVICE_PROTOCOL = 2;

/** All that is ever taken from the answer. */
export const Version = z.string().regex(/^(0|[1-9]\d{0,3})(\.(0|[1-9]\d{0,3})){2}$/);

export interface ServiceMethods {
  /** The newest release's version, or null if it could not be had. */
  latest(address: string): Promise<string | null>;
}
