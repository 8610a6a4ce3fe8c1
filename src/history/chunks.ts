import { hash } from 'node:crypto';
import type { Redacted } from '../redaction/redacted.ts';
import type { Sql } from './sql.ts';

// Long JSON is cut at places that its content decides, so an edit changes only the chunks around it.

const MIN_CHUNK = 1024;
const MAX_CHUNK = 16_384;
/** One place in 2,048 has a rolling hash that fits in this many bits. */
const CUT_BITS = 21;
const REFERENCE = '{"chunks":';

export function chunksOf(bytes: Buffer): Buffer[] {
  const chunks = [];
  for (let start = 0, end = 1, rolling = 0; end <= bytes.length; end++) {
    // Each byte is shifted out after 32 steps.
    rolling = ((rolling << 1) + Math.imul((bytes[end - 1] as number) + 1, 0x9e3779b1)) | 0;
    const size = end - start;
    if (end < bytes.length && size < MAX_CHUNK && (size < MIN_CHUNK || rolling >>> CUT_BITS > 0)) continue;
    chunks.push(bytes.subarray(start, end));
    start = end;
  }
  return chunks;
}

/** A list that is ready to be stored: its JSON, or the chunks of that. */
export type Packed = string | { bytes: Buffer; digest: Buffer }[];

export function packList(list: unknown[]): Packed {
  const text = JSON.stringify(list);
  if (text.length <= MAX_CHUNK) return text;
  return chunksOf(Buffer.from(text)).map((bytes) => ({ bytes, digest: hash('sha256', bytes, 'buffer') }));
}

/** Gives the text of the column that holds the list. */
export function savePacked(sql: Sql, objectId: number, packed: Packed): string {
  if (typeof packed === 'string') return packed;
  const chunks = packed.map(({ bytes, digest }) => {
    const chunk = { objectId, bytes, digest };
    return (
      sql.value('SELECT id FROM chunks WHERE object_id = @objectId AND digest = @digest', chunk) ??
      sql.run('INSERT INTO chunks VALUES (NULL, @objectId, @digest, @bytes)', chunk).lastInsertRowid
    );
  });
  return JSON.stringify({ chunks });
}

/** SQL for whether a column names chunks. A list starts with `[`, which sorts before `{`. */
export function isChunked(column: string): string {
  return `${column} >= '{'`;
}

export function unpackList<Item>(sql: Sql, text: string): Redacted<Item>[] {
  if (!text.startsWith(REFERENCE)) return JSON.parse(text);
  const chunks = sql.all<{ bytes: Buffer }>(
    "SELECT bytes FROM json_each(@text, '$.chunks') used CROSS JOIN chunks ON chunks.id = used.value ORDER BY used.key",
    { text },
  );
  return JSON.parse(Buffer.concat(chunks.map(({ bytes }) => bytes)).toString());
}

const USED = (
  [
    ['bodies', 'standing'],
    ['doomed', 'whole'],
    ['reverts', 'whole'],
    ['superseded', 'whole'],
    ['sealed', 'parts'],
  ] as const
).map(
  ([table, column]) => `SELECT value FROM ${table}, json_each(${column}, '$.chunks')
  WHERE object_id = @objectId AND ${isChunked(column)}`,
);

export function dropUnusedChunks(sql: Sql, objectId: number): void {
  if (!sql.get('SELECT 1 FROM chunks WHERE object_id = @objectId', { objectId })) return;
  sql.run(`DELETE FROM chunks WHERE object_id = @objectId AND id NOT IN (${USED.join(' UNION ALL ')})`, { objectId });
}
