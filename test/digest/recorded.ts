import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { prepareWrite } from '../../src/history/findings.ts';
import { saveObject } from '../../src/history/objects.ts';
import { openStore } from '../../src/history/store.ts';
import { refOf } from '../../src/kube/object.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const MANAGER = { cause: 'addon-manager', name: 'the GKE addon manager', timing: 'within about a minute' };

export const SHOP = { enforcer: { cause: 'helm', name: 'Helm (release `shop`)', trigger: 'deploy' }, release: 'shop' };

export function setClock(time) {
  vi.setSystemTime(time);
  onTestFinished(() => vi.useRealTimers());
}

export function wait(ms) {
  vi.setSystemTime(Date.now() + ms);
}

/** A new database, and ways to put findings in it through the recorder's own writes. */
export function newHistory() {
  const folder = mkdtempSync(join(tmpdir(), 'addon-why-digest-'));
  const path = join(folder, 'history.db');
  const store = openStore(path, 'record');
  const { sql } = store;
  // SQLite's clock cannot be set.
  sql.run('UPDATE beginning SET began_at = @now', { now: Date.now() });
  onTestFinished(() => {
    store.close();
    rmSync(folder, { recursive: true });
  });
  let version = 0;

  function see(object, cluster = 'prod') {
    const snapshot = { version: `${++version}`, createdAt: Date.now(), text: JSON.stringify(object) };
    return saveObject(sql, cluster, { ref: refOf(object), ...snapshot });
  }

  function write(name, options, judge) {
    const { cluster, namespace = 'shop', enforcer = MANAGER, editor = 'kubectl-edit', field = 'replicas' } = options;
    const after = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace, labels: options.labels },
      spec: { [field]: 1 },
    };
    const edit = {
      action: 'updated',
      path: ['spec', field],
      before: 1,
      after: options.value ?? 3,
      at: options.editedAt ?? Date.now(),
    };
    const finding = { cause: enforcer.cause, enforcer, key: field, edits: [{ ...edit, editor, pendingRevert: field }] };
    const id = see(after, cluster);
    const written = {
      action: 'updated',
      version: `${version}`,
      at: Date.now(),
      writer: editor,
      after,
      changes: [edit],
      origin: options.release ? { madeBy: 'deploy', tool: enforcer.name, release: options.release } : {},
    };
    prepareWrite({ ...written, reverts: [], superseded: [], withdrawn: [], doomed: [], ...judge(finding) })(sql, id);
  }

  return {
    path,
    store,
    see,
    doom: (name, options = {}) => write(name, options, (finding) => ({ doomed: [finding] })),
    takeBack: (name, options = {}) => write(name, options, ({ key }) => ({ withdrawn: [key] })),
    revert: (name, options = {}) =>
      write(name, options, (finding) => ({ reverts: [{ ...finding, action: 'overwritten' }] })),
    replace: (name, options = {}) =>
      write(name, options, (finding) => ({ superseded: [{ ...finding, action: 'replaced' }] })),
    gap(from, to, { cluster = 'prod', kind = 'Deployment', reason = 'the cluster could not be reached' } = {}) {
      sql.run("INSERT INTO gaps VALUES (NULL, @cluster, '', @kind, '', @from, @to, @reason)", {
        ...{ cluster, kind, from, to, reason },
      });
    },
  };
}
