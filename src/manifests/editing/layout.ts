import type { ParsedNode } from 'yaml';
import { isMap } from '../../kube/object.ts';
import { writeYaml } from '../write.ts';
import { type Collection, type Entry, endOf, isBlock, isEmpty } from './entries.ts';
import { isScalar, isSeq } from './syntax.ts';

function flowYaml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowYaml).join(', ')}]`;
  if (isMap(value))
    return `{${Object.entries(value)
      .map((pair) => pair.map(flowYaml).join(': '))
      .join(', ')}}`;
  return typeof value === 'string' && /^-{0,2}\w[\w./=-]*$/.test(value)
    ? writeYaml(value).trimEnd()
    : JSON.stringify(value);
}

/** Collects changes to a text, each written in the style of what is around it. */
export class Layout {
  readonly text: string;
  readonly #splices: { from: number; to: number; text: string }[] = [];

  constructor(text: string) {
    this.text = text;
  }

  result(): string {
    const newline = this.text.includes('\r\n') ? '\r\n' : '\n';
    let [result, done] = ['', 0];
    for (const { from, to, text } of this.#splices.toSorted((a, b) => a.from - b.from)) {
      result += this.text.slice(done, from) + text.replaceAll('\n', newline);
      done = Math.max(done, to);
    }
    return result + this.text.slice(done);
  }

  #splice(from: number, to: number, text: string): void {
    this.#splices.push({ from, to, text });
  }

  /** What stands on the line before this offset. */
  #lead(offset: number): string {
    return this.text.slice(this.text.lastIndexOf('\n', offset - 1) + 1, offset).replace('\ufeff', '');
  }

  #lineEnd(offset: number): number {
    return offset + this.text.slice(offset).search(/\r?\n|$/);
  }

  /** Block YAML whose lines after the first start at the entry's column. */
  #block(value: unknown, { start }: Entry): string {
    const margin = ' '.repeat(this.#lead(start).length);
    return writeYaml(value)
      .slice(0, -1)
      .replace(/\n(?=.)/g, `\n${margin}`);
  }

  /** A value inside braces or brackets. In JSON it has several lines where each entry has its own. */
  #flow(value: unknown, { start }: Entry): string {
    if (!/^\s*[{[][\s{[]*"/.test(this.text)) return flowYaml(value);
    const lead = this.#lead(start);
    if (lead.trim() !== '') return JSON.stringify(value);
    return JSON.stringify(value, null, /^[ \t]+/m.exec(this.text)?.[0]).replaceAll('\n', `\n${lead}`);
  }

  #scalar(value: unknown, node: ParsedNode | null): string | undefined {
    const written = writeYaml(value).slice(0, -1);
    if (written.includes('\n') || (value && typeof value === 'object' && Object.keys(value).length > 0))
      return undefined;
    if (typeof value !== 'string' || !isScalar(node) || written.startsWith('"')) return written;
    if (node.type === 'QUOTE_SINGLE') return `'${value.replaceAll("'", "''")}'`;
    return node.type === 'QUOTE_DOUBLE' ? JSON.stringify(value) : written;
  }

  replace(entry: Entry, value: unknown, parent: Collection): void {
    const { node, start, mark, end } = entry;
    const scalar = this.#scalar(value, node);
    const isInline = node !== null && !isEmpty(node) && !isBlock(node);
    if (parent.flow) {
      const isQuoted = isScalar(node) && node.type !== 'PLAIN' && typeof value === 'string';
      const written = isQuoted ? JSON.stringify(value) : this.#flow(value, entry);
      this.#splice(isInline ? node.range[0] : mark, end, isInline ? written : ` ${written}`);
    } else if (scalar !== undefined) {
      this.#splice(isInline ? node.range[0] : mark, end, isInline ? scalar : ` ${scalar}`);
    } else if (isSeq(parent)) {
      this.#splice(start, end, this.#block([value], entry));
    } else {
      this.#replaceWithBlock(entry, value);
    }
  }

  #replaceWithBlock(entry: Entry, value: unknown): void {
    const { node, start, mark, end } = entry;
    const [head = '', ...lines] = this.#block({ k: value }, entry).slice('k:'.length).split('\n');
    const body = lines.map((line) => `\n${line}`).join('');
    const isText = isScalar(node) && isBlock(node) && typeof value === 'string';
    const headEnd = this.#lineEnd(mark);
    // A text keeps its margin, and a list is indented as the file's other lists are.
    const margin = isText ? /\n( +)\S/.exec(this.text.slice(headEnd, end))?.[1] : undefined;
    const indentsLists = Array.isArray(value) && /^( *)\w.*:\r?\n\1 +- /m.test(this.text);
    const column = this.#lead(start).length;
    const indented = margin
      ? body.replace(new RegExp(`\n {${column + 2}}`, 'g'), `\n${margin}`)
      : body.replace(/\n(?=.)/g, indentsLists ? '\n  ' : '\n');
    // A comment on the key's line stays there.
    const tail = isBlock(node) ? (/\s+#.*/.exec(this.text.slice(mark, headEnd))?.[0] ?? '') : '';
    this.#splice(mark, end, head + tail);
    this.#splice(this.#lineEnd(end), this.#lineEnd(end), indented);
  }

  replaceRoot(root: ParsedNode | null, value: unknown): void {
    const { text } = this;
    if (root && !isEmpty(root)) this.#splice(root.range[0], endOf(root, text), writeYaml(value).slice(0, -1));
    else this.#splice(text.length, text.length, (/(?:^|\n)$/.test(text) ? '' : '\n') + writeYaml(value));
  }

  /** At least one entry must stay. */
  remove(entries: Entry[], isGone: (entry: Entry) => boolean, parent: Collection): void {
    const firstKept = entries.findIndex((entry) => !isGone(entry));
    for (const [index, entry] of entries.entries()) {
      if (!isGone(entry)) continue;
      const sharesLine = parent.flow || this.#lead((entries[0] as Entry).start).trim() !== '';
      const lineStart = entry.start - this.#lead(entry.start).length;
      if (index < firstKept && sharesLine) this.#splice(entry.start, (entries[index + 1] as Entry).start, '');
      else if (parent.flow) this.#splice((entries[index - 1] as Entry).end, entry.end, '');
      else if (index < firstKept) this.#splice(lineStart, this.text.indexOf('\n', entry.end) + 1, '');
      else this.#splice(lineStart - (this.text[lineStart - 2] === '\r' ? 2 : 1), this.#lineEnd(entry.end), '');
    }
  }

  /** Puts the entries of `added`, a map or a list, before the entry at `index`. */
  insert(entries: Entry[], index: number, added: object, parent: Collection): void {
    const neighbour = entries[Math.max(index - 1, 0)] as Entry;
    const lead = this.#lead(neighbour.start);
    const gap = !parent.flow ? `\n${' '.repeat(lead.length)}` : lead.trim() === '' ? `,\n${lead}` : ', ';
    const inFlow = ([key, value]: [string, unknown]): string =>
      (Array.isArray(added) ? '' : `${this.#flow(key, neighbour)}: `) + this.#flow(value, neighbour);
    const written = parent.flow ? Object.entries(added).map(inFlow).join(gap) : this.#block(added, neighbour);
    const at = index === 0 ? neighbour.start : parent.flow ? neighbour.end : this.#lineEnd(neighbour.end);
    this.#splice(at, at, index === 0 ? written + gap : gap + written);
  }
}
