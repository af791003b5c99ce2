/** The sealed setting that holds "on" while computer use is allowed. The helper reads it too. */
export const COMPUTER_USE = "computer-use";
