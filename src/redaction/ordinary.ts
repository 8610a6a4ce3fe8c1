// The allow-list: the shapes of text that is taken to be no credential, when its name suggests none.
import { memoizeText } from '../util/memoize.ts';
import { MASK } from './credentials.ts';

const NUMBER = /-?(?=[\d.]{1,6}(?![\d.]))\d{1,5}(?:\.\d+)?/.source;
const SWITCH = /true|false|yes|no|on|off|enabled|disabled/.source;
const LOG_LEVEL = /trace|debug|verbose|info|notice|warn|warning|error|critical|fatal|panic|none/.source;
const DURATION = `(?:${NUMBER}(?:ns|us|ms|s|m|h|d|w)){1,3}`;
const QUANTITY = `${NUMBER}(?:[kmgtpe]i?b?|[nub%])?`;
const PLAIN_SETTING = new RegExp(`^(?:${SWITCH}|${LOG_LEVEL}|${DURATION}|${QUANTITY})$`, 'i');

/** A boolean, a number of up to five digits, a duration, a quantity or a log level. */
export function isPlainSetting(text: string): boolean {
  return text.length < 24 && PLAIN_SETTING.test(text);
}

/** A proportional autoscaler makes its own ConfigMap. Its parameters are plain settings, in JSON. */
export function isScalingParameters(key: string, value: string): boolean {
  return (
    (key === 'linear' || key === 'ladder') &&
    /^\s*\{[\s,:[\]{}]*$/.test(value.replace(/"[a-zA-Z]{1,40}"\s*:|true|false|\b\d{1,5}(?:\.\d{1,3})?\b/g, ''))
  );
}

const LONGEST_WORD = 15;
const LONGEST_TOKEN = 500;
/** The pairs of consonants that English has. Random letters have many others. */
const USUAL_PAIR =
  /^(?:(.)\1|[lnrs][bcdfgklmnpstv]|[bcdfgkpt][lrs]|[cgpstw]h|[cfpx]t|ck|m[bps]|[st]w|w[nrs]|xp|sq|dg|gn|tc|ht)$/;
/** Other runs of letters that English seldom has. */
const RARE =
  /j(?![aeou])|z(?![aeio])|q(?!u)|(?<![aeiou])x|[^aeiouy ]{5}|[aeiouy]{3}(?<!iou|you)|aa|ae|ao|ii|iy|uu|uy|y[uy]|ih|uh|[iu]w/g;
/** Runs that look odd, and are common in settings. */
const ABBREVIATION =
  /dns|masq|std|https?|tls|ssl|g?rpc|ctl|cfg|json|health|tcp|udp|mtu|ght|str|thr|ck|msg|gke|cpu|gpu|sql|xml|qps|ttl/g;
const CAMEL_WORD = /^(?:[A-Z]{2,4}|(?=.*[aeiouyAEIOU])[a-zA-Z][a-z]+|[Dd]ns|[Tt]ls|[Tt]cp|[Hh]ttps?)$/;
/** `k8s`, `ip6`, `sha256`, `v1beta1`, and the end of a region's name. */
const NUMBERED_WORD =
  /^(?:[a-z]{1,3}\d{1,2}|k\ds|v\d+(?:alpha|beta)\d*|(?:sha|http|base|tlsv|x)\d{1,3}|(?:north|south)?(?:east|west|central|north|south)\d)$/i;
const IN_GROUPS = /(?:^|=)(?:(?:[A-Z\d]{4,6}-){2,}[A-Z\d]{4,6}|(?:\w{4}-){3,}\w{4})$/;
/** How people make up a password: `Summer-2024`, `BlueTiger_42`, `amber-kettle-4821`. */
const WORDS_AND_NUMBER = /(?:^|=)(?:(?:[A-Z][a-z]{2,}[-_.]?){1,4}[-_.#]\d+|(?:[a-z]{3,}[-_]){1,4}\d{4,})[?#*]?$/;
const VARIABLE = /\$\([A-Za-z_]+\)|\$\{[A-Za-z_]+\}|\$[A-Z_]{3,}\b/;
const IPV4 = /(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])/;
const IPV6 = /(?<![\w:])(?=[\da-f:]*::)[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?![\w:])/;
const HOST = /(?<![\w.-])(?:[a-z\d-]{1,30}\.){1,8}(?:com|net|org|io|dev|cloud|local|internal|svc|arpa)(?![\w-])/;
const KNOWN_PARTS = new RegExp(
  `(?:${MASK.source}|\\bgit)@?|${[VARIABLE, IPV4, IPV6, HOST].map(({ source }) => source).join('|')}`,
  'g',
);

/** A large file repeats its words. Up to this length, V8 copies a part of a text and lets go of the rest. */
const REMEMBERED_LENGTH = 12;

/** How unlike a word these letters are. */
const oddness = memoizeText(REMEMBERED_LENGTH, (word): number => {
  const letters = word.toLowerCase().replace(ABBREVIATION, ' ');
  const pairs = [...letters.matchAll(/(?=([^aeiouy ]{2}))/g)].filter(([, pair = '']) => !USUAL_PAIR.test(pair));
  return pairs.length + (letters.match(RARE)?.length ?? 0);
});

const isWord = memoizeText(REMEMBERED_LENGTH, (part): boolean => {
  if (NUMBERED_WORD.test(part) || isPlainSetting(part) || /^(?:[a-z]{0,4}|[A-Z]{0,4})$/.test(part)) return true;
  const words = part.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return (
    words.join('') === part &&
    // Random letters change case more often than camel case does.
    (words.length === 1 || (part.length >= 3.3 * words.length && words.every((word) => CAMEL_WORD.test(word)))) &&
    words.every((word) => word.length <= LONGEST_WORD) &&
    oddness(words.join(' ')) <= (part.length > 16 ? 2 : 1)
  );
});

/** Words joined as in a name or a path. Groups of digits or letters, as in a licence, are too odd together. */
function isName(name: string): boolean {
  const parts = name.split(/[-_.]+/);
  const isOdd = (part: string): boolean => !/\d/.test(part) && oddness(part) > 1;
  return parts.every(isWord) && parts.filter(isOdd).length < 2 && name.replace(/\D/g, '').length <= 8;
}

/** Whether a token, which holds no space or quote, is made of plain settings, addresses, paths and ordinary words. */
export const isOrdinary = memoizeText(REMEMBERED_LENGTH, (token): boolean => {
  if (token.length > LONGEST_TOKEN) return false;
  // `-pVALUE` is how several database clients take a password, and a webhook's path is its secret.
  if (/^-p(?!ort$)[^=]+$|:\/\/.*hook/.test(token) || IN_GROUPS.test(token) || WORDS_AND_NUMBER.test(token))
    return false;
  if (/^[^\p{L}\p{N}]{0,4}$/u.test(token)) return true;
  return token
    .replace(KNOWN_PARTS, '/')
    .split(/^@|[/=,:;{}[\]()<>?&#|*]+|\\$/)
    .every(isName);
});
