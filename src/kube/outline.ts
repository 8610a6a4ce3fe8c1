// A list can hold thousands of objects, for each person who asks. Most of their bulk is of no use to an answer.
import { type KubeObject, LAST_APPLIED } from './object.ts';
import { listAt, mapAt, textAt } from './path.ts';

/** The object without its field sets and its last-applied copy. Who wrote it, and when, stays. */
export function outlineOf(object: KubeObject): KubeObject {
  const { metadata } = object;
  const { [LAST_APPLIED]: _copy, ...annotations } = metadata.annotations ?? {};
  const managedFields = metadata.managedFields?.map(({ fieldsV1: _fields, ...write }) => write);
  return { ...object, metadata: { ...metadata, annotations, managedFields } };
}

/** The same, and without the node's images and the details of its conditions. */
export function nodeOutlineOf(node: KubeObject): KubeObject {
  const { images: _images, ...status } = mapAt(node, 'status');
  const conditions = listAt(status, 'conditions').map((each) => ({
    type: textAt(each, 'type'),
    status: textAt(each, 'status'),
  }));
  return { ...outlineOf(node), status: { ...status, conditions } };
}
