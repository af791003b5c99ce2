/** Claude Code gives its usage figures only to the command that draws its status line. */

/** The windows in a status line's input. There are none without a subscription. */
export function usageIn(input: { rate_limits?: object }): { percent: number; resetsAt?: number }[] {
  return Object.values(input.rate_limits ?? {})
    .filter((window) => typeof window?.used_percentage === "number")
    .map(({ used_percentage: percent, resets_at: seconds }) => ({
      percent,
      resetsAt: typeof seconds === "number" ? 1000 * seconds : undefined,
    }));
}
