const MAX_RESULTS = 2000;

/** `compute`, which is asked only once about a text that keeps coming up. */
export function memoize<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (results.size > MAX_RESULTS) results.clear();
    if (!results.has(text)) results.set(text, compute(text));
    return results.get(text) as Result;
  };
}
