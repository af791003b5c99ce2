/** Starts the jobs in order, with at most `most` under way. `job` must not reject. */
export async function fewAtOnce<Item>(
  items: Item[],
  most: number,
  job: (item: Item) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  await Promise.all(Array.from({ length: most }, async () => {
    while (next < items.length) await job(items[next++]);
  }));
}
