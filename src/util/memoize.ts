/** Works a result out once for each object, for as long as that object lives. Neither may be changed afterwards. */
export function memoize<Key extends object, Result>(work: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
    const result = work(key);
    results.set(key, result);
    return result;
  };
}

/** The same for short texts that come again and again. A long one would keep the text that it was cut from in memory. */
export function memoizeText<Result>(longest: number, work: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (text.length > longest) return work(text);
    let result = results.get(text);
    if (result === undefined) {
      if (results.size > 10_000) results.clear();
      result = work(text);
      results.set(text, result);
    }
    return result;
  };
}
