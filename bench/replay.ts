// Times a recorded watch stream through the recorder, and through a parser alone. It is bundled, as the product is.
// Arguments: the list that the stream follows, the stream, and a new database.
import { createReadStream, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { WATCH_TIMING } from '../src/cluster/watch.ts';
import { batchesFrom } from '../src/cluster/watch-stream.ts';
import { fileSource } from '../src/evidence/file-source.ts';
import { startReplay } from '../src/history/replay.ts';
import { openStore } from '../src/history/store.ts';
import { loadRules } from '../src/knowledge/load.ts';
import { builtinKinds } from '../src/kube/builtin-kinds.ts';
import { findKind } from '../src/lookup/kinds.ts';
import { timeOnce } from './measure.ts';

const [listFile, streamFile, database] = process.argv.slice(2);
const store = openStore(database, 'record');
const context = { source: fileSource([]), rules: await loadRules() };
const advance = await startReplay(store, 'lab', JSON.parse(readFileSync(listFile, 'utf8')), context);

const parsing = await timeOnce(async () => {
  for await (const line of createInterface({ input: createReadStream(streamFile) })) JSON.parse(line);
});
const collection = {
  api: { stream: async () => createReadStream(streamFile) },
  kind: findKind(builtinKinds, 'deployment'),
};
const recording = await timeOnce(async () => {
  for await (const batch of batchesFrom(collection, '1', WATCH_TIMING)) await advance(batch);
});
console.log(
  JSON.stringify({ parsing, recording, changes: store.sql.get('SELECT count(*) AS count FROM changes').count }),
);
store.close();
