// Numbers and times in words. Times are milliseconds since the Unix epoch.

/** Making a formatter is slow, so each is made when it is first used, once. */
function dateFormat(options: Intl.DateTimeFormatOptions) {
  let format: Intl.DateTimeFormat | undefined;
  return (time: number) => {
    format ??= new Intl.DateTimeFormat(undefined, options);
    return format.format(time);
  };
}

export const dateAndTime = dateFormat({ dateStyle: "medium", timeStyle: "short" });
const timeOfDay = dateFormat({ timeStyle: "short" });
const date = dateFormat({ dateStyle: "medium" });

const dayOfYear = dateFormat({ month: "short", day: "numeric" });

/** The time of day, with the day before it unless that is today. */
export function moment(time: number) {
  const today = new Date().setHours(0, 0, 0, 0);
  return time >= today ? timeOfDay(time) : `${dayOfYear(time)}, ${timeOfDay(time)}`;
}

export function ago(time: number) {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  if (minutes < 7 * 24 * 60) return `${count(Math.floor(minutes / (24 * 60)), "day")} ago`;
  return date(time);
}

export const grouped = (amount: number) => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

/** `count(1, "task")` is "1 task"; `count(1200, "task")` is "1,200 tasks". */
export function count(amount: number, noun: string, plural = `${noun}s`) {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** In powers of 1,024, as the settings and the limits count them. */
export function bytes(size: number) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  const scaled = size / 1024 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 10 ? 1 : 0)} ${["B", "KB", "MB", "GB"][power]}`;
}

export function duration(milliseconds: number) {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.round(milliseconds / 60_000)} min`;
}
