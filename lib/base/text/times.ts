/** Dates and times for people to read: English words, on the 12 or 24-hour clock of their locale. */

const FORMS = {
  day: { weekday: "long", month: "long", day: "numeric" },
  weekday: { weekday: "long" },
  time: { timeStyle: "short" },
  exactTime: { timeStyle: "medium" },
  dateAndTime: { dateStyle: "medium", timeStyle: "short" },
} as const;
type Form = keyof typeof FORMS;

/** Each is made at its first use, since that takes milliseconds. */
const formats: Partial<Record<Form, Intl.DateTimeFormat>> = {};

function formatOf(form: Form): Intl.DateTimeFormat {
  const { hourCycle } = new Intl.DateTimeFormat(undefined, { hour: "numeric" }).resolvedOptions();
  return new Intl.DateTimeFormat("en", { ...FORMS[form], hourCycle });
}

/** Empty for a text that is no date. */
export function timeWords(at: string | number, form: Form): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "" : (formats[form] ??= formatOf(form)).format(date);
}
