-- What people wrote in hand edits and the masker hides, encrypted. The key is never in this file.
CREATE TABLE sealed (
  object_id INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
  -- The digest of the masked text that stands for the value in history.
  masked TEXT NOT NULL,
  -- The table whose row needs the value, and that row's version. For `bodies`, the edit is live and the version is empty.
  kept_for TEXT NOT NULL,
  version TEXT NOT NULL,
  key_id TEXT NOT NULL,
  -- A JSON list of encrypted parts, or the ids of the chunks that hold a long one.
  parts TEXT NOT NULL,
  UNIQUE (object_id, kept_for, version, masked)
) STRICT;

CREATE INDEX sealed_by_mask ON sealed (object_id, masked);
CREATE INDEX sealed_in_chunks ON sealed (object_id, kept_for) WHERE parts >= '{';

CREATE TRIGGER sealed_body_dropped AFTER DELETE ON bodies BEGIN
  DELETE FROM sealed WHERE object_id = old.object_id AND kept_for = 'bodies';
END;

CREATE TRIGGER sealed_change_dropped AFTER DELETE ON changes BEGIN
  DELETE FROM sealed WHERE object_id = old.object_id AND kept_for = 'changes' AND version = old.version;
END;

CREATE TRIGGER sealed_revert_dropped AFTER DELETE ON reverts BEGIN
  DELETE FROM sealed WHERE object_id = old.object_id AND kept_for = 'reverts' AND version = old.version;
END;

CREATE TRIGGER sealed_superseded_dropped AFTER DELETE ON superseded BEGIN
  DELETE FROM sealed WHERE object_id = old.object_id AND kept_for = 'superseded' AND version = old.version;
END;

-- A short mask can now stand for a large value, so the size cap must see the room that values take.
UPDATE objects SET history_bytes = history_bytes + (SELECT sum(length(bytes)) FROM chunks WHERE object_id = objects.id)
WHERE id IN (SELECT object_id FROM chunks);

CREATE TRIGGER chunk_added AFTER INSERT ON chunks BEGIN
  UPDATE objects SET history_bytes = history_bytes + length(new.bytes) WHERE id = new.object_id;
END;

CREATE TRIGGER chunk_dropped AFTER DELETE ON chunks BEGIN
  UPDATE objects SET history_bytes = history_bytes - length(old.bytes) WHERE id = old.object_id;
END;

CREATE TRIGGER sealed_added AFTER INSERT ON sealed BEGIN
  UPDATE objects SET history_bytes = history_bytes + octet_length(new.parts) + 200 WHERE id = new.object_id;
END;

CREATE TRIGGER sealed_dropped AFTER DELETE ON sealed BEGIN
  UPDATE objects SET history_bytes = history_bytes - octet_length(old.parts) - 200 WHERE id = old.object_id;
END;
