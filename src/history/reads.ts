import type { RecordedField } from '../diagnosis/evidence.ts';
import type { HistoryReader } from '../evidence/context.ts';
import type { ObjectRef } from '../kube/object.ts';
import { iso } from '../util/time.ts';
import { IS_ACCEPTED } from './accepted.ts';
import { gapsIn } from './gaps.ts';
import { handEdited } from './hand-edits.ts';
import { historyOf, recordedOf, wholeFields } from './object-history.ts';
import { loadObject } from './objects.ts';
import { recentWrites } from './recent-writes.ts';
import type {
  DoomedEdit,
  HistoryFilter,
  Period,
  RevertGroup,
  StoredEvent,
  StoredRevert,
  SupersededEdit,
  SupersededGroup,
} from './records.ts';
import {
  AT_MOST,
  DOOMED,
  doomedFrom,
  type EditRow,
  IN_SCOPE,
  IS_KIND,
  IS_OBJECT,
  LOCATION,
  type LocationRow,
  locationFrom,
  OBJECT_ID,
  objectParameters,
  revertFrom,
  scopeParameters,
  supersededFrom,
} from './rows.ts';
import { DamagedError, type Sql } from './sql.ts';

/**
 * Each read goes through an index, so its time follows the size of its answer and not of the database.
 * A revert belongs to the period in which it was recorded, so a period that has ended never gains one.
 */
export type Reads = ReturnType<typeof readsOn>;

const MAX_NAMESAKES = 200;
const LAST_LOSS = `SELECT max(reverted_at) FROM (
  SELECT reverted_at FROM (SELECT reverted_at FROM reverts WHERE object_id = ${OBJECT_ID} ORDER BY id DESC LIMIT 1)
  UNION ALL SELECT reverted_at FROM superseded WHERE object_id = ${OBJECT_ID} AND action = 'replaced')`;

const nothing = (): undefined => undefined;

function inPeriod(table: 'reverts' | 'superseded'): string {
  return `FROM ${table} r CROSS JOIN objects o ON o.id = r.object_id
    WHERE recorded_at >= @from AND recorded_at < @to AND ${IN_SCOPE}`;
}

function groupsIn(table: 'reverts' | 'superseded', condition = ''): string {
  return `SELECT r.*, ${LOCATION}, g.count, g.accepted
    FROM (SELECT max(r.id) AS latest, count(*) AS count, CASE WHEN ${IS_ACCEPTED} THEN 1 END AS accepted
      ${inPeriod(table)} ${condition} GROUP BY +object_id, cause, accepted) g
    CROSS JOIN ${table} r ON r.id = g.latest CROSS JOIN objects o ON o.id = r.object_id
    ORDER BY g.count DESC, r.id DESC`;
}

function groupFrom<Row extends Omit<EditRow, 'fight_id'>, Latest>(latestFrom: (row: Row) => Latest) {
  return (row: Row & { count: number; accepted: 1 | null }) => ({
    ...locationFrom(row),
    cause: row.cause,
    count: row.count,
    accepted: row.accepted === 1,
    latest: latestFrom(row),
  });
}

export function readsOn(sql: Sql) {
  const count = (from: string, parameters: object): number => sql.value(`SELECT count(*) ${from}`, parameters) ?? 0;

  function named(cluster: string, name: string, withDeleted = false): ObjectRef[] {
    const rows = sql.all<LocationRow>(
      `SELECT ${LOCATION}, (SELECT max(id) FROM reverts WHERE object_id = o.id) AS latest
       FROM objects o INDEXED BY objects_by_name
       WHERE name = @name AND cluster = @cluster AND (@withDeleted OR deleted_at IS NULL OR latest IS NOT NULL)
       ORDER BY latest DESC, id LIMIT ${MAX_NAMESAKES}`,
      { cluster, name, withDeleted: Number(withDeleted) },
    );
    return rows.map((row) => locationFrom(row).object);
  }

  return {
    reader: (cluster: string): HistoryReader => ({
      recorded: (ref) =>
        unlessDamaged(
          () => recordedOf(sql, cluster, ref),
          (damage) => ({ reverts: [], revertCount: 0, gaps: [], notes: [`This answer is without history. ${damage}`] }),
        ),
      lastLossAt: (ref) => unlessDamaged(() => sql.value(LAST_LOSS, objectParameters(cluster, ref)), nothing),
      lastSeen: (ref) => unlessDamaged(() => loadObject(sql, cluster, ref)?.body(), nothing),
      handEdited: (namespaces) =>
        unlessDamaged(
          () => handEdited(sql, cluster, namespaces),
          () => [],
        ),
      named: (name) =>
        unlessDamaged(
          () => named(cluster, name),
          () => [],
        ),
    }),
    historyOf: (cluster: string, ref: ObjectRef, most: number) => historyOf(sql, cluster, ref, most),
    recentWrites: (since: Date, scope: HistoryFilter, most: number) => recentWrites(sql, since, scope, most),
    revertTotal: (period: Period, scope: HistoryFilter = {}) =>
      count(inPeriod('reverts'), periodParameters(period, scope)),
    /** Largest first. */
    revertGroups: (period: Period, scope: HistoryFilter = {}): RevertGroup[] =>
      sql.map(groupsIn('reverts', 'AND +r.id > @afterRevert'), periodParameters(period, scope), groupFrom(revertFrom)),
    /** Hand edits that deploys replaced, or adopted. Largest first. */
    supersededGroups: (
      action: SupersededEdit['action'],
      period: Period,
      scope: HistoryFilter = {},
    ): SupersededGroup[] =>
      sql.map(
        groupsIn('superseded', 'AND action = @action'),
        { ...periodParameters(period, scope), action },
        groupFrom(supersededFrom),
      ),
    /** From this time on, no revert in the scope has been removed. */
    completeSince: (scope: HistoryFilter = {}): number =>
      sql.value(
        `SELECT coalesce(max(revert_dropped_at) + 1, 0) FROM (SELECT revert_dropped_at FROM beginning UNION ALL
         SELECT revert_dropped_at FROM objects WHERE revert_dropped_at IS NOT NULL AND ${IN_SCOPE})`,
        scopeParameters(scope),
      ) ?? 0,
    /** The fields of a revert or a doomed edit with large values in full. Those no longer kept in full are left out. */
    wholeFields(item: DoomedEdit | StoredRevert): RecordedField[] {
      const stored = `SELECT fields, whole FROM ${'revertedAt' in item ? 'reverts' : 'doomed'} WHERE id = @id`;
      const row = sql.get<EditRow>(stored, { id: item.id });
      return row ? wholeFields(sql, row) : item.fields.filter(({ excerpt }) => !excerpt);
    },
    gaps: (period: Period, scope: HistoryFilter = {}) => gapsIn(sql, period, scope),
    /** Doomed edits that still stand, oldest first. */
    pendingEdits: (scope: HistoryFilter = {}): DoomedEdit[] =>
      sql.map(`${DOOMED} WHERE ${IN_SCOPE} ORDER BY d.id`, scopeParameters(scope), doomedFrom),
    /** Like the reader's `named`, with deleted objects too. */
    everNamed: (cluster: string, name: string) => named(cluster, name, true),
    watches: (cluster: string, ref: ObjectRef) =>
      count(`FROM cursors WHERE ${IS_KIND} AND namespace IN ('', @namespace)`, objectParameters(cluster, ref)) > 0,
    /** Whether any of the cluster is watched. */
    records: (cluster: string) => count('FROM cursors WHERE cluster = @cluster', { cluster }) > 0,
    /** When recording began for a kind, in one namespace or else in all. */
    watchedSince(cluster: string, kind: Omit<ObjectRef, 'name'>): number | undefined {
      const first = `SELECT min(first_listed_at) FROM cursors WHERE ${IS_KIND} AND namespace IN ('', @namespace)`;
      return sql.value(first, objectParameters(cluster, { ...kind, name: '' }));
    },
    /** When the object was created, if it is of a watched kind and exists now. */
    existsSince(cluster: string, ref: ObjectRef): Date | undefined {
      const living = `SELECT created_at FROM objects WHERE ${IS_OBJECT} AND deleted_at IS NULL`;
      const row = sql.get<{ created_at: number }>(living, objectParameters(cluster, ref));
      return row && new Date(row.created_at);
    },
    /** Oldest first. Commit the last id that was handled with its effect, and none is lost or repeated. */
    eventsAfter: (id: number, most: number): StoredEvent[] =>
      sql
        .all<{ id: number; recorded_at: number; event: string }>(
          `SELECT * FROM events WHERE id > @id ORDER BY id ${AT_MOST}`,
          { id, most },
        )
        .map((row) => ({ ...JSON.parse(row.event), id: row.id, at: iso(row.recorded_at) })),
  };
}

/** The cluster alone still gives an answer. */
function unlessDamaged<T>(read: () => T, instead: (damage: string) => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamagedError) return instead(error.message);
    throw error;
  }
}

function periodParameters({ from, to, afterRevert = 0 }: Period, scope: HistoryFilter): object {
  return { afterRevert, ...scopeParameters(scope), from: from.getTime(), to: to.getTime() };
}
