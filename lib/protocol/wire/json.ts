/** JSON on the wire, and the field types that its schemas share. */
import * as z from "zod";
import { type Bytes, fromUtf8, toUtf8, tryBase64, WireError } from "./bytes.ts";

export const ID_BYTES = 16;

function base64Of(length: number): z.ZodString {
  return z.string().refine((text) => tryBase64(text)?.length === length);
}

/** A key, token or hash. */
export const Key = base64Of(32);
/** A group's or an entry's id. */
export const Id = base64Of(ID_BYTES);
export const Count = z.int().nonnegative();

export function toJson(value: unknown): Bytes {
  return toUtf8(JSON.stringify(value));
}

export function fromJson<T>(schema: z.ZodType<T>, bytes: Uint8Array): T {
  let value: unknown;
  try {
    value = JSON.parse(fromUtf8(bytes));
  } catch {
    throw new WireError("The body is not JSON.");
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new WireError("The body has the wrong fields.");
  return parsed.data;
}

export function distinct(values: readonly string[]): boolean {
  return new Set(values).size === values.length;
}
