import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { binFolder, installBinaries, labProblem } from './binaries.ts';
import { connect } from './client.ts';
import { freePorts, startDaemon, waitFor } from './process.ts';

export interface LabOptions {
  /** Also run kube-controller-manager: ReplicaSets, ControllerRevisions, HPAs, garbage collection. */
  controllers?: boolean;
  /** With `controllers`: others to run as well, by their names in `--controllers`. */
  moreControllers?: string[];
  /** Log every write to `auditLog`, one JSON event a line. */
  audit?: boolean;
  /** Serve MutatingAdmissionPolicy, which is off by default in the lab's version. */
  admissionPolicies?: boolean;
  /** The context's name in the kubeconfigs. */
  context?: string;
}

/** The user behind `lab.kubeconfig`, `lab.kubectl` and `lab.request`. */
export const PERSON = 'operator@example.com';

// No node lifecycle controller: it would taint Nodes that have no kubelet.
const CONTROLLERS = `deployment,replicaset,daemonset,statefulset,job,cronjob,horizontalpodautoscaling,\
garbagecollector,namespace,serviceaccount,clusterrole-aggregation,endpoint,endpointslice`;

const WRITES = ['create', 'update', 'patch', 'delete', 'deletecollection'];

/** As on GKE, ConfigMaps and Secrets are logged without their content. */
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [
    {
      level: 'Metadata',
      verbs: WRITES,
      resources: [{ group: '', resources: ['configmaps', 'secrets', 'serviceaccounts/token'] }],
    },
    { level: 'RequestResponse', verbs: WRITES },
  ],
};

export async function startControlPlane({
  controllers,
  moreControllers = [],
  audit,
  admissionPolicies,
  context = 'lab',
}: LabOptions) {
  installBinaries();
  if (labProblem()) throw new Error(labProblem());

  const dir = mkdtempSync(join(tmpdir(), 'addon-why-lab-'));
  const [etcdPort, peerPort, port] = await freePorts(3);
  const [etcdUrl, peerUrl] = [etcdPort, peerPort].map((each) => `http://127.0.0.1:${each}`);
  const server = `https://127.0.0.1:${port}`;
  const caFile = join(dir, 'apiserver.crt');
  const auditLog = join(dir, 'audit.log');
  const tokens = {
    [PERSON]: randomUUID(),
    'system:addon-manager': randomUUID(),
    'system:kube-controller-manager': randomUUID(),
  };
  const client = connect(server, caFile, tokens[PERSON]);
  const daemons = new Map<string, ReturnType<typeof startDaemon>>();

  function write(name: string, content: string) {
    writeFileSync(join(dir, name), content, { mode: 0o600 });
    return join(dir, name);
  }

  function writeKubeconfig(token: string) {
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: context, cluster: { server, 'certificate-authority-data': readFileSync(caFile, 'base64') } }],
      users: [{ name: context, user: { token } }],
      contexts: [{ name: context, context: { cluster: context, user: context } }],
      'current-context': context,
    };
    return write(`kubeconfig-${randomUUID()}`, JSON.stringify(config));
  }

  async function start(program: string, flags: Record<string, unknown>, isReady: () => Promise<unknown>) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const daemon = startDaemon(join(binFolder, program), args, join(dir, `${program}.log`));
    daemons.set(program, daemon);
    const hasExited = () => daemon.child.exitCode !== null;
    const ready = await waitFor(() => hasExited() || isReady(), program, 150_000).catch(() => false);
    if (ready && !hasExited()) return;
    throw new Error(`${program} did not start:\n${readFileSync(daemon.logFile, 'utf8').slice(-2000)}`);
  }

  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyFile = write('service-account.key', String(privateKey.export({ type: 'sec1', format: 'pem' })));
  const users = Object.entries(tokens).map(([user, token]) => `${token},${user},${user},system:masters\n`);
  const apiServerFlags = {
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'cert-dir': dir,
    'endpoint-reconciler-type': 'none',
    // An aggregated API without endpoints then fails at once, and no cluster IP is ever dialled.
    'enable-aggregator-routing': true,
    'authorization-mode': 'RBAC',
    'token-auth-file': write('tokens.csv', users.join('')),
    'service-account-issuer': server,
    'service-account-key-file': keyFile,
    'service-account-signing-key-file': keyFile,
    'service-cluster-ip-range': '10.96.0.0/16',
    'allow-privileged': true,
    'disable-admission-plugins': 'TaintNodesByCondition',
    ...(admissionPolicies && {
      'feature-gates': 'MutatingAdmissionPolicy=true',
      'runtime-config': 'admissionregistration.k8s.io/v1beta1=true',
    }),
    ...(audit && {
      'audit-policy-file': write('audit-policy.json', JSON.stringify(AUDIT_POLICY)),
      'audit-log-path': auditLog,
    }),
  };

  function startApiServer() {
    return start('kube-apiserver', apiServerFlags, async () => {
      await client.request('GET', '/readyz');
      return client.get('Namespace', 'default');
    });
  }

  async function stop() {
    client.close();
    await Promise.all([...daemons.values()].map((daemon) => daemon.stop()));
    rmSync(dir, { recursive: true, force: true });
  }

  try {
    const etcdFlags = {
      'data-dir': join(dir, 'etcd'),
      'listen-client-urls': etcdUrl,
      'advertise-client-urls': etcdUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
      'unsafe-no-fsync': true,
    };
    await start('etcd', etcdFlags, async () => (await fetch(`${etcdUrl}/health`)).ok);
    await startApiServer();
    if (controllers) {
      const flags = {
        kubeconfig: writeKubeconfig(tokens['system:kube-controller-manager']),
        controllers: [CONTROLLERS, ...moreControllers].join(),
        'leader-elect': false,
        'secure-port': 0,
        'kube-api-qps': 200,
        'kube-api-burst': 400,
        'horizontal-pod-autoscaler-sync-period': '2s',
      };
      await start('kube-controller-manager', flags, () => client.get('ServiceAccount', 'default', 'default'));
    }
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    ...client,
    dir,
    auditLog,
    tokens,
    writeKubeconfig,
    startApiServer,
    stopApiServer: async () => daemons.get('kube-apiserver')?.stop(),
    stopControllers: async () => daemons.get('kube-controller-manager')?.stop(),
    /** SIGSTOP makes the API server hang with its connections open; SIGCONT wakes it. */
    signalApiServer: (signal: 'SIGSTOP' | 'SIGCONT') => daemons.get('kube-apiserver')?.child.kill(signal),
    stop,
  };
}
