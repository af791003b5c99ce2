import type { KeyInput, Page } from "puppeteer-core";
import { editingCommands } from "../../../os/platform/chrome.ts";
import type { Chord } from "../keys.ts";

export async function pressChord({ keyboard }: Page, { modifiers, key }: Chord): Promise<void> {
  const commands = editingCommands([...modifiers, key].join("+"));
  try {
    for (const modifier of modifiers) await keyboard.down(modifier);
    await keyboard.press(key as KeyInput, { commands });
  } finally {
    for (const modifier of modifiers) await keyboard.up(modifier);
  }
}
