-- Large values. A column that would hold long JSON holds `{"chunks":[ids]}`, and similar values share most chunks.
CREATE TABLE chunks (
  id INTEGER PRIMARY KEY,
  object_id INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
  digest BLOB NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (object_id, digest)
) STRICT;

-- Where `fields` has excerpts of large values, `whole` has the same fields in full.
ALTER TABLE doomed ADD COLUMN whole TEXT;
ALTER TABLE reverts ADD COLUMN whole TEXT;
-- 1 where the write fits the enforcer but does not show who made it.
ALTER TABLE reverts ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0;

-- Hand edits that a deploy replaced with a third value, or adopted. They are kept apart, since they are no reverts.
CREATE TABLE superseded (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  object_id INTEGER NOT NULL REFERENCES objects,
  version TEXT NOT NULL,
  recorded_at INTEGER NOT NULL,
  action TEXT NOT NULL,
  cause TEXT NOT NULL,
  enforcer TEXT NOT NULL,
  editor TEXT,
  reverter TEXT,
  edited_at INTEGER NOT NULL,
  reverted_at INTEGER NOT NULL,
  fields TEXT NOT NULL,
  whole TEXT,
  unconfirmed INTEGER NOT NULL
) STRICT;

CREATE INDEX superseded_by_object ON superseded (object_id);
CREATE INDEX superseded_by_time ON superseded (recorded_at);

-- The uid of `kube-system`, where the role may read it.
ALTER TABLE cursors ADD COLUMN cluster_uid TEXT;

-- The times of the object's latest change and latest revert that have been removed.
ALTER TABLE objects ADD COLUMN change_dropped_at INTEGER;
ALTER TABLE objects ADD COLUMN revert_dropped_at INTEGER;
CREATE INDEX objects_by_dropped_revert ON objects (revert_dropped_at) WHERE revert_dropped_at IS NOT NULL;

-- The same for the reverts of objects that have been removed themselves.
ALTER TABLE beginning ADD COLUMN revert_dropped_at INTEGER;

-- The time by which history expires. It does not follow a jump of the system's clock.
ALTER TABLE beginning ADD COLUMN expiry_clock INTEGER NOT NULL DEFAULT 0;
UPDATE beginning SET expiry_clock = coalesce((SELECT max(seen_at) FROM cursors), began_at);

-- About how much room the object's history takes, so that the size cap can start with the largest.
ALTER TABLE objects ADD COLUMN history_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE objects SET history_bytes =
  (SELECT coalesce(sum(octet_length(fields) + 100), 0) FROM changes WHERE object_id = objects.id) +
  (SELECT coalesce(sum(octet_length(fields) + 200), 0) FROM reverts WHERE object_id = objects.id);

CREATE TRIGGER change_added AFTER INSERT ON changes BEGIN
  UPDATE objects SET history_bytes = history_bytes + octet_length(new.fields) + 100 WHERE id = new.object_id;
END;

CREATE TRIGGER revert_added AFTER INSERT ON reverts BEGIN
  UPDATE objects SET history_bytes = history_bytes + octet_length(new.fields) + 200 WHERE id = new.object_id;
END;

CREATE TRIGGER superseded_added AFTER INSERT ON superseded BEGIN
  UPDATE objects SET history_bytes = history_bytes + octet_length(new.fields) + 200 WHERE id = new.object_id;
END;

CREATE TRIGGER change_dropped AFTER DELETE ON changes BEGIN
  UPDATE objects SET history_bytes = history_bytes - octet_length(old.fields) - 100,
    change_dropped_at = max(coalesce(change_dropped_at, 0), old.made_at) WHERE id = old.object_id;
END;

CREATE TRIGGER revert_dropped AFTER DELETE ON reverts BEGIN
  UPDATE objects SET history_bytes = history_bytes - octet_length(old.fields) - 200,
    revert_dropped_at = max(coalesce(revert_dropped_at, 0), old.recorded_at) WHERE id = old.object_id;
END;

CREATE TRIGGER superseded_dropped AFTER DELETE ON superseded BEGIN
  UPDATE objects SET history_bytes = history_bytes - octet_length(old.fields) - 200,
    change_dropped_at = max(coalesce(change_dropped_at, 0), old.recorded_at) WHERE id = old.object_id;
END;

CREATE TRIGGER object_dropped AFTER DELETE ON objects WHEN old.revert_dropped_at IS NOT NULL BEGIN
  UPDATE beginning SET revert_dropped_at = max(coalesce(revert_dropped_at, 0), old.revert_dropped_at);
END;

-- A scaler is now listed under the name in its `--target` flag. Where that is masked, its next event gives the name.
UPDATE objects SET scales = (
  SELECT substr(atom, instr(atom, '/') + 1) FROM bodies, json_tree(body, '$.spec')
  WHERE object_id = objects.id AND atom LIKE '--target=%/%'
) WHERE scales = '*';

-- Nothing reads these.
ALTER TABLE objects DROP COLUMN listing;
ALTER TABLE cursors DROP COLUMN missed;

-- New names in stored JSON.
UPDATE bodies SET standing = (
  SELECT json_group_array(json_patch(value, json_object(
    'doom', NULL, 'pendingRevert', value ->> 'doom',
    'isRelease', NULL, 'mayBeUpgrade', value -> 'isRelease',
    'madeBy', CASE
      WHEN value ->> 'editor' = 'kubectl-client-side-apply' THEN 'deploy'
      WHEN value ->> 'editor' LIKE 'kubectl-%' OR value ->> 'editor' = 'kubectl' AND value ->> 'path' = '["spec","replicas"]'
        THEN 'hand'
    END
  ))) FROM json_each(standing)
) WHERE standing != '[]';

UPDATE events SET event = json_set(event, '$.reason', 'expired') WHERE event ->> 'reason' = 'outlasted';
UPDATE alerts SET story = json_set(story, '$.withdrawal', 'expired') WHERE story ->> 'withdrawal' = 'outlasted';
