import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { traceToSource } from '../../src/checkout/trace.ts';
import { refOf } from '../../src/kube/object.ts';
import { valueAt } from '../../src/kube/path.ts';
import { knownSchema } from '../../src/kube/schema.ts';
import { writeAll } from '../files.ts';

export const APP = ['spec', 'template', 'spec', 'containers', { name: 'app' }];
export const MEMORY = [...APP, 'resources', 'limits', 'memory'];
export const REPLICAS = ['spec', 'replicas'];

export const WEB = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2 # Enough for now.
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: example.com/web:1.0
          args: [--port=80]
          resources:
            limits:
              memory: 128Mi
`;

export const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/values.yaml': `front:
  copies: 2
  sizing: {limits: {memory: 128Mi}}
  extraArgs: []
  env: {}
worker:
  copies: 2
  sizing: {limits: {memory: 128Mi}}
image: {repository: example.com/web, tag: ""}
tolerations: [{key: spot, operator: Exists}]
logLevel: info
autoscaling: {enabled: false}
`,
  'chart/templates/all.yaml': `{{- range $name, $part := dict "web" .Values.front "worker" .Values.worker }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {helm.sh/chart: shop-1.0.0}
spec:
  replicas: {{ $part.copies }}
  selector:
    matchLabels: {app: {{ $name }}}
  template:
    metadata:
      labels: {app: {{ $name }}}
      annotations:
        checksum/config: {{ $.Values.logLevel | sha256sum }}
        rollme: {{ randAlphaNum 12 | quote }}
    spec:
      {{- if eq $name "web" }}
      tolerations: {{ toJson $.Values.tolerations }}
      {{- end }}
      terminationGracePeriodSeconds: 20
      containers:
        - name: app
          image: {{ $.Values.image.repository }}:{{ eq $name "web" | ternary $.Values.image.tag "" | default "1.0" }}
          args: {{ concat ($part.extraArgs | default list) (list "--port=80") | toJson }}
          env:
            {{- range $key, $value := $part.env }}
            - {name: {{ $key }}, value: {{ quote $value }}}
            {{- end }}
          resources: {{ toJson $part.sizing }}
{{- end }}
`,
  'chart/templates/config.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  app.ini: |
    [log]
    level = {{ .Values.logLevel }}
`,
};

/** A Git repository with these files, for one test. */
export function repository(files: Record<string, string | Buffer>) {
  const root = mkdtempSync(join(tmpdir(), 'addon-why-checkout-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeAll(root, files);
  const sh = (command: string, input?: string, folder = '.') =>
    execFileSync('sh', ['-c', command], { cwd: join(root, folder), input, encoding: 'utf8', stdio: 'pipe' });
  sh('git init -q');
  return {
    root,
    sh,
    read: (file: string) => readFileSync(join(root, file), 'utf8'),
    /** One of the objects that a command renders, as if deployed. */
    live(command: string, name = 'web') {
      const objects = sh(command)
        .split(/^---$/m)
        .map((text) => parse(text));
      const object = objects.find((each) => each?.metadata.name.includes(name));
      return { ...object, metadata: { namespace: 'shop', ...object.metadata } };
    },
    /** Asks for one change, and applies the diff. */
    async ask(live, path, after, { folder = '.', ...more }: Record<string, unknown> & { folder?: string } = {}) {
      const answer = await traceToSource({
        folder: join(root, folder),
        live,
        schema: knownSchema(refOf(live)),
        changes: [{ path, before: valueAt(live, path), after }],
        read: async () => undefined,
        ...more,
      });
      if (answer.diff) sh('git apply', answer.diff, folder);
      const changed = answer.diff?.split('\n').filter((line) => /^[-+](?!-- a|\+\+ b)/.test(line));
      return { ...answer, ...answer.fields[0], changed };
    },
  };
}
