/** Reads and changes the text of an AT-SPI object. Qt counts in UTF-16 units, and others in characters. */
import type { Caret } from "../desktop.ts";
import { int, type Remote, type Toolkit } from "./atspi.ts";

/** Stands in an object's text for each of its children. */
export const CHILD_MARK = "\ufffc";

/** Undefined for an object that has none. */
export async function textOf(object: Remote, limit: number): Promise<string | undefined> {
  const length = await object.get<number>("Text.CharacterCount");
  return length ? between(object, 0, Math.min(length, limit)) : length === 0 ? "" : undefined;
}

export async function caretOf(object: Remote, count: number): Promise<Caret | null> {
  const [length, offset, [start, end]] = await Promise.all([
    object.get<number>("Text.CharacterCount"),
    object.get<number>("Text.CaretOffset"),
    selectionOf(object),
  ]);
  if (length === undefined) return null;
  // A browser gives no caret for a field that has lost the focus.
  const at = offset === undefined || offset < 0 ? length : Math.min(offset, length);
  const before = await between(object, Math.max(0, at - count), at);
  return { at, length, selected: end - start, before };
}

export async function insert(object: Remote, text: string, toolkit: Toolkit): Promise<boolean> {
  const [start, end] = await selectionOf(object);
  if (start < end && !await object.does("EditableText.DeleteText", int(start), int(end))) {
    return false;
  }
  const caret = await caretOf(object, 0);
  if (!caret) return false;
  const at = start < end ? start : caret.at;
  // Given too great a size, Qt fills the text up with whatever its memory holds.
  const size = toolkit === "qt" ? text.length : new TextEncoder().encode(text).length;
  if (!await object.does("EditableText.InsertText", int(at), text, int(size))) return false;
  const length = await object.get<number>("Text.CharacterCount") ?? caret.length;
  await object.call("Text.SetCaretOffset", int(at + length - caret.length));
  return true;
}

export async function replace(object: Remote, text: string): Promise<boolean> {
  if (!await object.does("EditableText.SetTextContents", text)) return false;
  await object.call("Text.SetCaretOffset", int(await object.get("Text.CharacterCount") ?? 0));
  return true;
}

async function between(object: Remote, start: number, end: number): Promise<string> {
  const text = start < end && await object.call<string>("Text.GetText", int(start), int(end)) || "";
  // Firefox pads each character that takes two UTF-16 units.
  return text.replace(/([\u{10000}-\u{10ffff}])\ufeff/gu, "$1");
}

async function selectionOf(object: Remote): Promise<number[]> {
  const ends = await object.call<number>("Text.GetNSelections") &&
    await object.values<number>("Text.GetSelection", int(0));
  return ends ? ends.toSorted((a, b) => a - b) : [0, 0];
}
