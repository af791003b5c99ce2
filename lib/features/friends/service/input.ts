/** Checks of what the app passes in. Each throws a `FriendsError` that says what is allowed. */
import type { z } from "zod";
import { GroupName, Message, Name, Settings } from "../../../protocol/wire/bodies.ts";
import { WireError } from "../../../protocol/wire/bytes.ts";
import {
  MAX_NAME_BYTES,
  MAX_NAME_LENGTH,
  MAX_SECRET_LENGTH,
  MAX_SETTINGS_BYTES,
  MAX_TEXT_BYTES,
} from "../../../protocol/wire/limits.ts";
import { relayAddress } from "../../../protocol/wire/relay_address.ts";
import { Refusal } from "../../../protocol/wire/requests.ts";
import type { RelaySettings } from "./link.ts";
import { FriendsError } from "./types.ts";

const NAME_RULE = `1 to ${MAX_NAME_LENGTH} visible characters, in at most ${MAX_NAME_BYTES} bytes`;

function check<T>(schema: z.ZodType<T>, value: unknown, rule: string): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new FriendsError(rule);
  return parsed.data;
}

export function checkName(name: string): string {
  return check(Name, name.trim(), `A name has ${NAME_RULE}.`);
}

export function checkGroupName(name: string): string {
  return check(GroupName, name.trim(), `A group's name has ${NAME_RULE}, and no slash.`);
}

export function checkSettings(settings: string): string {
  return check(Settings, settings, `A group's settings take up to ${MAX_SETTINGS_BYTES} bytes.`);
}

export function checkMessage({ kind, text }: Message): Message {
  return {
    kind: check(Message.shape.kind, kind, "A kind is a lower-case word of up to 32 characters."),
    text: check(Message.shape.text, text, `A message takes up to ${MAX_TEXT_BYTES} bytes.`),
  };
}

export function checkRelay({ address, secret }: RelaySettings): RelaySettings {
  if (secret && secret.length > MAX_SECRET_LENGTH) {
    throw new FriendsError(`A relay's secret has at most ${MAX_SECRET_LENGTH} characters.`);
  }
  try {
    return { address: relayAddress(address), secret: secret?.trim() || undefined };
  } catch (error) {
    throw forOwner(error);
  }
}

/** The app has one kind of error to show, whichever layer said no. */
export function forOwner(error: unknown): unknown {
  const refused = error instanceof WireError || error instanceof Refusal;
  return refused ? new FriendsError(error.message, { cause: error }) : error;
}
