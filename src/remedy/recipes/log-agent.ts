// What a copy of Fluent Bit or fluentd needs in order to run on the same nodes as the original.

import { CONFIG_MAP } from '../../kube/kinds.ts';
import { type JsonMap, type KubeObject, refOf, sameKind } from '../../kube/object.ts';
import { listAt, mapAt, textAt, withValue } from '../../kube/path.ts';
import { containersOf, POD_SPEC, volumesOf } from '../../kube/workload.ts';

/** Two log agents on one node cannot share its ports, or the folder in which each notes how far it has read. */
export function besideOriginal(copy: KubeObject): KubeObject {
  const unwanted = ['hostNetwork', 'priorityClassName', 'priority', 'serviceAccount'];
  const pod = Object.fromEntries(
    Object.entries(mapAt(copy, ...POD_SPEC)).filter(([field]) => !unwanted.includes(field)),
  );
  const containers = containersOf(copy).map((container) => {
    const ports = listAt(container, 'ports').map((port) => withValue(port, ['hostPort'], undefined));
    return ports.length > 0 ? { ...container, ports } : container;
  });
  const volumes = volumesOf(copy).map((volume): JsonMap => {
    const path = textAt(volume, 'hostPath', 'path') ?? '';
    const holdsState = /^\/(var\/)?(run|lib)\/.*(pos|state|buffer)/.test(path);
    return holdsState
      ? { ...volume, hostPath: { path: `${path}-${copy.metadata.name}`, type: 'DirectoryOrCreate' } }
      : volume;
  });
  return withValue(copy, POD_SPEC, { ...pod, containers, ...(volumes.length > 0 && { volumes }) });
}

/** An agent that shared the original's files of positions and buffers would make both lose their place. */
export function withOwnPositionFiles(object: KubeObject, statePaths: string, suffix: string): KubeObject {
  if (!sameKind(refOf(object), CONFIG_MAP)) return object;
  const setting = new RegExp(`^[ \\t]*(?:${statePaths})(?=[ \\t]*$)`, 'gm');
  const files = Object.entries(mapAt(object, 'data')).map(([file, text]) => [
    file,
    String(text).replace(setting, (line) => `${line.replace(/\/$/, '')}-${suffix}`),
  ]);
  return { ...object, data: Object.fromEntries(files) };
}
