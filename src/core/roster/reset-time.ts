import { en } from 'chrono-node';
import { unitMs } from '../../text/duration.ts';

const lead =
  /(?:resets?|resetting|try again|retry|available again|renews?|refreshe[sd])\b(?: will be| on| at| in| after|:)? ?([^\n]{1,80})/gi;
/** Parsing a date is slow, and a seat's message can contain megabytes of dates. */
const mostLeads = 50;
const span =
  /(\d+(?:\.\d+)?) ?(ms|milliseconds?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])(?:,? (?:and )?)?/giy;

/** Reads when a limit resets from a CLI's message: a duration, a clock time, a date or a timestamp. */
export function resetTimeIn(message: string, now: number): number | undefined {
  const stamp = /(?:\||resets_?at"?[:=] ?)(\d{10})\b/i.exec(message)?.[1];
  const seconds = /resets_in_seconds"?[:=] ?(\d+)/.exec(message)?.[1];
  const said = [...message.matchAll(lead)]
    .slice(0, mostLeads)
    .map(([, text = '']) => spanIn(text, now) ?? momentIn(text, now));
  return [Number(stamp) * 1000, now + Number(seconds) * 1000, ...said].find((time) => time !== undefined && time > now);
}

function spanIn(text: string, now: number): number | undefined {
  const parts = [...text.matchAll(span)];
  const ms = parts.map(
    ([, count, unit = '']) =>
      Number(count) * unitMs[/^(ms|mil)/i.test(unit) ? 'ms' : (unit.charAt(0).toLowerCase() as keyof typeof unitMs)],
  );
  return parts.length > 0 ? ms.reduce((sum, part) => sum + part, now) : undefined;
}

function momentIn(text: string, now: number): number | undefined {
  const zone = /\(([A-Za-z]+\/[\w/+-]+|UTC)\)/.exec(text)?.[1];
  const offset = zone === undefined ? undefined : offsetMinutes(zone, now);
  const reference = { instant: new Date(now), timezone: offset };
  const [exact] = en.strict.parse(text, reference, { forwardDate: true });
  const found = exact ?? en.casual.parse(text, reference, { forwardDate: true }).find(({ index }) => index === 0);
  const moment = found?.date().getTime();
  if (moment === undefined || zone === undefined || offset === undefined) return moment;
  // The zone's clocks may change for daylight saving before that moment.
  return moment + (offset - (offsetMinutes(zone, moment) ?? offset)) * unitMs.m;
}

function offsetMinutes(timeZone: string, now: number): number | undefined {
  try {
    const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(now);
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  } catch {
    return undefined;
  }
}
