import type { KubeObject, ObjectRef } from '../kube/object.ts';
import type { Path } from '../kube/path.ts';
import type { DoomedEdit, Located, StoredRevert, Withdrawal } from './records.ts';
import { AT_MOST } from './rows.ts';
import type { Sql } from './sql.ts';

/** All that one alert says: an edit and its fate, or a whole fight. */
export interface AlertState extends Located {
  /** The doomed edits that still stand. */
  pending: number[];
  /** The latest doomed edit, until its fate is known or when it was withdrawn. */
  edit?: DoomedEdit;
  withdrawal?: Withdrawal;
  revert?: StoredRevert;
  reverts: number;
  /** The enforcers that have reverted, in words. */
  enforcers: string[];
  /** The best remedy. */
  lasts?: { title: string; supported: boolean };
  /** The title of the remedy that was applied and held. */
  held?: string;
}

/** A remedy that someone may apply. */
export interface WatchedFix {
  title: string;
  /** The objects that it creates or, with `amendment`, changes at these paths. */
  parts: { ref: ObjectRef; amendment?: { wanted: KubeObject; paths: Path[] } }[];
  /** When all its parts were first seen in place. */
  since?: number;
}

export interface Alert {
  id: number;
  channel: string;
  /** The cluster and the object. */
  subject: string;
  /** The outbox key of its message, which one deploy's alerts share, or, when it is `folded`, of the summary that stands for it. */
  post: string;
  folded: 0 | 1;
  harm: number;
  activeAt: number;
  task: 'advise' | 'watch' | null;
  state: AlertState;
}

export interface Mute {
  ends_at: number;
  user: string;
}

export interface AlertTotals {
  alerts: number;
  objects: number;
  reverts: number;
}

export interface Alerts {
  /** The last event that has been handled. Before the first, it is the last one from before `since`. */
  cursor(since: number): number;
  moveCursor(eventId: number): void;
  get(id: number): Alert | undefined;
  /** The most recently active first. */
  about(subject: string, channel: string): Alert[];
  /** The ids, newest first. */
  withTask(task: Alert['task'], channel: string): number[];
  /** The alerts that one message stands for. */
  inPost(post: string, most: number): { worst: Alert[]; totals: AlertTotals };
  /** How many messages were opened, not counting summaries. */
  countSince(channel: string, since: number): number;
  /** The message that was last opened for a revert by this release. */
  postOfRelease(channel: string, revert: StoredRevert, since: number): string | undefined;
  latestSummary(channel: string): { post: string; openedAt: number } | undefined;
  insert(alert: Omit<Alert, 'id'>): Alert;
  save(alert: Alert): void;
  fixesOf(id: number): WatchedFix[];
  saveFixes(id: number, fixes: WatchedFix[]): void;
  stopWatching(subject: string): void;
  muteOf(subject: string): Mute | undefined;
  setMute(subject: string, mute: Mute): void;
  forget(before: number): void;
}

const MOST_ACTIVE = 'ORDER BY active_at DESC LIMIT 20';
const COLUMNS = 'id, channel, subject, post, folded, harm, active_at AS activeAt, task, story';

export function alertsOn(sql: Sql): Alerts {
  function where(condition: string, parameters: object): Alert[] {
    return sql
      .all<Omit<Alert, 'state'> & { story: string }>(`SELECT ${COLUMNS} FROM alerts WHERE ${condition}`, parameters)
      .map(({ story, ...row }) => ({ ...row, state: JSON.parse(story) }));
  }

  return {
    cursor: (since) =>
      sql.value(
        `SELECT coalesce((SELECT event_id FROM alert_cursor),
           (SELECT id FROM events WHERE recorded_at < @since ORDER BY id DESC LIMIT 1))`,
        { since },
      ) ?? 0,
    moveCursor: (id) => sql.run('REPLACE INTO alert_cursor VALUES (1, @id)', { id }),
    get: (id) => where('id = @id', { id })[0],
    about: (subject, channel) =>
      where(`subject = @subject AND channel = @channel ${MOST_ACTIVE}`, { subject, channel }),
    withTask(task, channel) {
      const ids = 'SELECT id FROM alerts WHERE task = @task AND channel = @channel ORDER BY id DESC';
      return sql.all<{ id: number }>(ids, { task, channel }).map(({ id }) => id);
    },
    inPost: (post, most) => ({
      worst: where(`post = @post ORDER BY harm DESC, story ->> 'reverts' DESC, id DESC ${AT_MOST}`, { post, most }),
      totals: sql.get(
        `SELECT count(*) AS alerts, count(DISTINCT subject) AS objects, sum(story ->> 'reverts') AS reverts
         FROM alerts WHERE post = @post`,
        { post },
      ) as AlertTotals,
    }),
    countSince: (channel, since) =>
      sql.value(
        'SELECT count(DISTINCT post) FROM alerts WHERE folded = 0 AND opened_at > @since AND opened_at <= @now AND channel = @channel',
        { channel, since, now: Date.now() },
      ) ?? 0,
    postOfRelease: (channel, { cluster, release }, since) =>
      sql.value(
        `SELECT post FROM alerts WHERE folded = 0 AND opened_at > @since AND channel = @channel
           AND story ->> 'cluster' = @cluster AND story ->> '$.revert.release' = @release ORDER BY id DESC LIMIT 1`,
        { channel, cluster, release, since },
      ),
    latestSummary: (channel) =>
      sql.get(
        `SELECT post, opened_at AS openedAt FROM alerts WHERE post =
           (SELECT post FROM alerts WHERE folded = 1 AND channel = @channel ORDER BY opened_at DESC, id DESC LIMIT 1)
         ORDER BY id LIMIT 1`,
        { channel },
      ),
    insert(alert) {
      const { lastInsertRowid } = sql.run(
        `INSERT INTO alerts (channel, subject, post, folded, harm, opened_at, active_at, task, story)
         VALUES (@channel, @subject, @post, @folded, @harm, @activeAt, @activeAt, @task, @state)`,
        { ...alert, state: JSON.stringify(alert.state) },
      );
      return { ...alert, id: Number(lastInsertRowid) };
    },
    save: (alert) =>
      sql.run('UPDATE alerts SET active_at = @activeAt, task = @task, story = @state WHERE id = @id', {
        ...alert,
        state: JSON.stringify(alert.state),
      }),
    fixesOf: (id) => JSON.parse(sql.value<string>('SELECT fixes FROM alerts WHERE id = @id', { id }) ?? '[]'),
    saveFixes: (id, fixes) =>
      sql.run('UPDATE alerts SET fixes = @fixes WHERE id = @id AND fixes != @fixes', {
        id,
        fixes: JSON.stringify(fixes),
      }),
    stopWatching: (subject) =>
      sql.run("UPDATE alerts SET task = NULL WHERE subject = @subject AND task = 'watch'", { subject }),
    muteOf: (subject) =>
      sql.get('SELECT * FROM mutes WHERE subject = @subject AND ends_at > @now', { subject, now: Date.now() }),
    setMute: (subject, mute) => sql.run('REPLACE INTO mutes VALUES (@subject, @ends_at, @user)', { subject, ...mute }),
    forget(before) {
      sql.run('DELETE FROM alerts WHERE active_at < @before', { before });
      sql.run('DELETE FROM mutes WHERE ends_at < @before', { before });
    },
  };
}
