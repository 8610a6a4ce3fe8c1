export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNITS = [
  { seconds: 86_400, name: 'days' },
  { seconds: 3600, name: 'h' },
  { seconds: 60, name: 'min' },
];

export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(milliseconds, 0) / 1000;
  const unit = UNITS.find((candidate) => seconds >= 2 * candidate.seconds);
  return unit ? `${Math.round(seconds / unit.seconds)} ${unit.name}` : `${Math.round(seconds)} s`;
}

export function ago(time: string, now: Date): string {
  return `${formatDuration(now.getTime() - Date.parse(time))} ago`;
}

export function toSecond(time: string): string {
  return time.replace(/\.\d+Z$/, 'Z');
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}
