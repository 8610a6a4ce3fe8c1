import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addonManager, MANAGER_STYLES } from './addon-manager.ts';
import { gkeAddons } from './addons.ts';
import { STRATEGIC_MERGE } from './client.ts';
import { describeLab } from './describe-lab.ts';
import { poolAffinity } from './gke.ts';
import { startLab } from './lab.ts';
import { addNodes, markPodsReady } from './nodes.ts';
import { autoscalerPass, nannyPass } from './scalers.ts';

const nodeAffinity = poolAffinity('dns');

describeLab('the lab', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab({ controllers: true });
    await addNodes(lab);
  });
  afterAll(() => lab?.stop());

  const dns = () => lab.settled('Deployment', 'kube-dns');

  async function patchPod(name, spec) {
    const path = await lab.pathOf('Deployment', name);
    await lab.request('PATCH', path, { spec: { template: { spec } } }, { contentType: STRATEGIC_MERGE });
  }

  describe.each(MANAGER_STYLES)('with a %s addon manager', (style) => {
    let manager;
    beforeAll(async () => {
      await lab.kubectl(['delete', 'deployment/kube-dns', '-n', 'kube-system', '--ignore-not-found']);
      manager = addonManager(lab, style, gkeAddons({ only: ['kube-dns'] }));
      await manager.pass();
    });

    test('kubectl apply loses an added field unless the pass is a plain API call; a labelled copy is pruned', async () => {
      const mine = await dns();
      mine.metadata = { name: 'kube-dns', namespace: 'kube-system', labels: mine.metadata.labels };
      mine.spec.template.spec.affinity.nodeAffinity = nodeAffinity;
      const copy = { ...mine, metadata: { ...mine.metadata, name: 'copy' } };
      await lab.kubectl(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items: [mine, copy] });
      await dns();
      await manager.pass();

      const after = await dns();
      expect(after.spec.template.spec.affinity.nodeAffinity).toEqual(style === 'api' ? nodeAffinity : undefined);
      expect(await lab.get('Deployment', 'copy')).toBeUndefined();
    });

    test('a patch loses declared fields and keeps undeclared ones', async () => {
      await patchPod('kube-dns', {
        affinity: { nodeAffinity },
        nodeSelector: { pool: 'dns' },
        containers: [{ name: 'kubedns', args: ['--v=9'], resources: { limits: { memory: '1Gi', cpu: '1' } } }],
      });
      await manager.pass();

      const pod = (await dns()).spec.template.spec;
      expect(pod.containers[0].args).not.toContain('--v=9');
      expect(pod.containers[0].resources.limits).toEqual({ memory: '210Mi', cpu: '1' });
      expect(pod.affinity.nodeAffinity).toEqual(nodeAffinity);
      expect(pod.nodeSelector.pool).toBe(style === 'client-side' ? 'dns' : undefined);
    });
  });

  describe('with every addon', () => {
    let manager;
    beforeAll(async () => {
      manager = addonManager(lab, 'api');
      await manager.pass();
    });

    test('a reverted template stays behind as a ReplicaSet', async () => {
      await lab.settled('Deployment', 'l7-default-backend');
      await patchPod('l7-default-backend', { containers: [{ name: 'default-http-backend', image: 'mine' }] });
      await lab.settled('Deployment', 'l7-default-backend');
      await manager.pass();
      await lab.settled('Deployment', 'l7-default-backend');

      const revisions = (await lab.list('ReplicaSet', 'kube-system', 'k8s-app=glbc')).map(({ metadata, spec }) => [
        metadata.annotations['deployment.kubernetes.io/revision'],
        metadata.annotations['deployment.kubernetes.io/revision-history'],
        spec.template.spec.containers[0].image === 'mine',
      ]);
      expect(revisions.sort()).toEqual([
        ['2', undefined, true],
        ['3', '1', false],
      ]);
    });

    test('the autoscaler follows its ConfigMap until it is scaled to zero', async () => {
      const scale = (name, replicas) =>
        lab.kubectl(['scale', '-n=kube-system', `deploy/${name}`, `--replicas=${replicas}`]);
      await autoscalerPass(lab);
      expect((await dns()).spec.replicas).toBe(2);

      const data = { linear: null, ladder: '{"nodesToReplicas":[[1,1],[3,5],[9,7]]}' };
      await lab.request('PATCH', await lab.pathOf('ConfigMap', 'kube-dns-autoscaler'), { data });
      await autoscalerPass(lab);
      expect((await dns()).spec.replicas).toBe(5);

      await scale('kube-dns-autoscaler', 0);
      await scale('kube-dns', 0);
      await manager.pass();
      await autoscalerPass(lab);
      expect((await dns()).spec.replicas).toBe(0);
    });

    test('the nanny sizes metrics-server as on a small GKE cluster, then follows its ConfigMap', async () => {
      async function resized() {
        await nannyPass(lab);
        await manager.pass();
        return (await lab.get('Deployment', 'metrics-server-v1.35.1')).spec.template.spec.containers[0].resources
          .limits;
      }
      expect(await resized()).toEqual({ cpu: '43m', memory: '55Mi' });

      const NannyConfiguration = 'apiVersion: nannyconfig/v1alpha1\nkind: NannyConfiguration\nbaseMemory: 200Mi';
      await lab.request('PATCH', await lab.pathOf('ConfigMap', 'metrics-server-config'), {
        data: { NannyConfiguration },
      });
      expect(await resized()).toEqual({ cpu: '43m', memory: '220Mi' });
    });

    test('a DaemonSet becomes ready on every node once its Pods are marked', async () => {
      const status = await lab.waitFor(async () => {
        await markPodsReady(lab);
        const { status } = await lab.get('DaemonSet', 'fluentbit-gke');
        return status.numberReady === 3 && status;
      });
      expect(status.desiredNumberScheduled).toBe(3);
    });
  });
});
