const GAP = 400;

/**
 * Gives a function to await before each refresh. A run commits several times for each candidate,
 * and a page that followed every commit would take the processor from it. Those who wait go on together.
 */
export function paced(): () => Promise<void> {
  let next = -GAP;
  let turn = Promise.resolve();
  return () => {
    const now = performance.now();
    if (now < next) return turn;
    next = Math.max(now, next + GAP);
    turn = new Promise((resolve) => setTimeout(resolve, next - now));
    return turn;
  };
}
