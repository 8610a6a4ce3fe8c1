import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const YOUNG_BYTES = 12 * 2 ** 20;

/** V8's defaults suit a machine with memory to spare. These hold however Node was started. */
export function saveMemory(): void {
  // The heap would grow to four times what is in use, and optimising the HTTP parser of `fetch` would take 35 MB.
  setFlagsFromString('--heap-growing-percent=15 --liftoff-only');
  // Inlining less costs little speed, and the optimiser needs far less time and memory.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // The young generation would grow to 32 MB or more. Its limit is fixed at start, but its growth can be stopped.
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    setFlagsFromString(`--semi-space-growth-factor=${young && young.space_size >= YOUNG_BYTES ? 1 : 2}`);
  }).observe({ entryTypes: ['gc'] });
}
