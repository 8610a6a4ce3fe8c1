import { expect, test } from 'vitest';
import { serverSideConflicts } from '../../src/kube/conflicts.ts';
import { LAST_APPLIED } from '../../src/kube/object.ts';
import { schemaFromCrd } from '../../src/kube/openapi.ts';
import { valueAt } from '../../src/kube/path.ts';
import { survival } from '../../src/kube/survival.ts';
import { changesVia } from '../../src/kube/via.ts';
import { widgetDefinition } from './survival-kinds.ts';
import { APP, deployment, deploymentSchema, POD } from './workload.ts';

// The lab test always has the person's file. These are the answers for one change alone, as history gives it.
const parts = { app: { args: ['a'], resources: { limits: { cpu: '500m' } } }, pod: { nodeSelector: { os: 'linux' } } };
const container = { 'f:args': {}, 'f:resources': { 'f:limits': { 'f:cpu': {} } } };
const podFields = { 'f:nodeSelector': {}, 'f:containers': { 'k:{"name":"app"}': container } };
const entry = {
  manager: 'enforcer',
  operation: 'Apply',
  fieldsV1: { 'f:spec': { 'f:template': { 'f:spec': podFields } } },
};
const clientSide = deployment({
  ...parts,
  metadata: { annotations: { [LAST_APPLIED]: JSON.stringify(deployment(parts)) } },
});
const serverSide = deployment({ ...parts, metadata: { managedFields: [entry] } });

function why(live, style, path, after, via) {
  const change = { path, before: valueAt(live, path), after };
  return survival(live, deploymentSchema, { style, manager: 'enforcer' }, change, via).why;
}

const affinity = { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1 }] } };

test.each([
  ['args', 'patch', [...APP, 'args'], ['a', 'b'], 'declared', 'declared'],
  ['args', 'server-side', [...APP, 'args'], ['a', 'b'], 'declared', 'conflict'],
  ['a memory limit', 'patch', [...APP, 'resources', 'limits', 'memory'], '1Gi', 'undeclared', 'undeclared'],
  ['a selector key', 'edit', [...POD, 'nodeSelector', 'pool'], 'a', 'undeclared', 'atomic-parent'],
  ['affinity', 'patch', [...POD, 'affinity'], affinity, 'undeclared', 'undeclared'],
  ['affinity', 'apply', [...POD, 'affinity'], affinity, 'last-applied-overwritten', 'styles-differ'],
  ['affinity', 'replace', [...POD, 'affinity'], affinity, 'last-applied-overwritten', 'undeclared'],
])(
  'a change to %s by %s has its reason under each style of manager',
  (_, via, path, after, underClientSide, underServerSide) => {
    expect(why(clientSide, 'client-side', path, after, via)).toBe(underClientSide);
    expect(why(serverSide, 'server-side', path, after, via)).toBe(underServerSide);
  },
);

test.each(['client-side', 'server-side'])('with no record of a %s manifest, nothing is promised', (style) => {
  expect(why(deployment(parts), style, [...APP, 'args'], ['b'], 'patch')).toBe('no-declaration');
});

test('a respelled quantity conflicts, and the owner is named', () => {
  const mine = deployment({ app: { resources: { limits: { cpu: '0.5' } } } });
  expect(serverSideConflicts(serverSide, mine, deploymentSchema)).toEqual([
    { path: [...APP, 'resources', 'limits', 'cpu'], managers: ['enforcer'] },
  ]);
});

test('a server-side apply that would empty a typed map of a custom resource removes nothing', () => {
  const widget = (spec, metadata = {}) => ({
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name: 'w', ...metadata },
    spec,
  });
  const declared = { title: 'a', settings: { a: '1' } };
  const fieldsV1 = {
    'f:metadata': { 'f:annotations': { [`f:${LAST_APPLIED}`]: {} } },
    'f:spec': { 'f:title': {}, 'f:settings': { '.': {}, 'f:a': {} } },
  };
  const live = widget(declared, {
    annotations: { [LAST_APPLIED]: JSON.stringify(widget(declared)) },
    managedFields: [{ manager: 'kubectl-client-side-apply', operation: 'Update', fieldsV1 }],
  });
  const removed = (spec) => changesVia(live, widget(spec), schemaFromCrd(widgetDefinition, 'v1'), 'server-side');
  expect(removed({ settings: {} })).toEqual([]);
  expect(removed({ settings: { a: '1' } })).toMatchObject([{ path: ['spec', 'title'] }]);
});
