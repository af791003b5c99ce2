import * as z from "zod";
import { upTo } from "../../../base/text/checked.ts";
import { MAX_NAME_BYTES } from "../../../protocol/wire/limits.ts";

export const key = z.string().regex(/^[\w-]{20,64}$/, "is not an id that Pond gave out");
/** Of a note, or of something that waits to be sent. */
export const itemId = z.string().regex(/^[\w.-]{1,64}$/, "is not an id that Pond gave out");
export const name = upTo(MAX_NAME_BYTES);
export const enabled = z.boolean();
export const aGroup = z.object({ group: key });
