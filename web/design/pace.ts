const GAP = 250;

/**
 * Gives a function to await before each refresh. A run commits several times for each candidate,
 * and a page that asked again after every commit would take the worker's time from it.
 */
export function paced(): () => Promise<void> {
  let last = -GAP;
  return async () => {
    const wait = last + GAP - performance.now();
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
    last = performance.now();
  };
}
