import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import type { Change } from '../kube/diff.ts';
import { describeRef, type KubeObject, refOf } from '../kube/object.ts';
import { ownersOf } from '../kube/ownership.ts';
import type { Path } from '../kube/path.ts';
import { knownSchema, type Schema } from '../kube/schema.ts';
import { isHandEdit } from '../kube/writers.ts';
import { UserError } from '../util/errors.ts';
import { capitalize, code, listOf } from '../util/text.ts';
import { type Checkout, NO_EDITS } from './checkout.ts';
import { mismatches, sizeOf } from './compare.ts';
import { deployedFolders } from './deployer.ts';
import { type Origin, type SourceQuestion, versionIn } from './origin.ts';

const MAX_RENDERINGS = 60;
const MAX_OTHER_OBJECTS = 8;

export interface Rendering {
  origin: Origin;
  objects: KubeObject[];
  /** The fields in which the cluster differs. */
  mismatches: Change[];
}

/** A rendering, or why there is none. */
export function tryRender(origin: Origin, edits = NO_EDITS): Promise<KubeObject[] | UserError> {
  return origin.render(edits).catch((error) => (error instanceof UserError ? error : Promise.reject(error)));
}

/** What a person or an autoscaler has written since the last deploy says nothing about the object's source. */
function unexplained(rendered: KubeObject, live: KubeObject, schema: Schema): Change[] {
  const isEdited = (path: Path): boolean =>
    ownersOf(live, path).some(({ manager = '', subresource }) => subresource === 'scale' || isHandEdit(manager));
  return mismatches(rendered, live, schema).filter(({ path }) => !isEdited(path));
}

function best<T>(items: T[], cost: (item: T) => number): T[] {
  const costs = items.map(cost);
  const least = Math.min(...costs);
  return items.filter((_, index) => costs[index] === least);
}

/** Environments that give this object alike may differ in another, which the cluster has too. */
async function byOtherObjects(tied: Rendering[], { live, read }: SourceQuestion): Promise<Rendering[]> {
  const isShared = (object: KubeObject): boolean =>
    tied.every(({ objects }) => objects.some((other) => isDeepStrictEqual(other, object)));
  const telling = tied.flatMap(({ objects }) =>
    objects.filter((object) => object.kind !== 'Secret' && !isShared(object)),
  );
  const refs = new Map(
    telling.map((object) => [
      `${object.kind}/${object.metadata.name}`,
      { ...refOf(object), namespace: live.metadata.namespace },
    ]),
  );
  const others = (await Promise.all([...refs.values()].slice(0, MAX_OTHER_OBJECTS).map(read))).flatMap(
    (other) => other ?? [],
  );
  // An object that some of them lack may belong to something else, so it is no evidence.
  const common = others.filter((other) => tied.every(({ objects }) => versionIn(objects, other)));
  return best(tied, ({ objects }) =>
    sizeOf(
      common.flatMap((other) => unexplained(versionIn(objects, other) as KubeObject, other, knownSchema(refOf(other)))),
    ),
  );
}

/** The origin that the live object came from. Where that is not clear, a `UserError` says why. */
export async function chooseOrigin(
  checkout: Checkout,
  origins: Origin[],
  question: SourceQuestion,
): Promise<Rendering | undefined> {
  const { live, schema, deployer } = question;
  const subject = describeRef(refOf(live));
  const possible = origins.filter(({ isElsewhere }) => !isElsewhere);
  const named = possible.filter(({ isNamed }) => isNamed);
  const [folder] = deployedFolders(checkout, deployer);
  if (deployer && folder && named.length === 0 && possible.length > 0) {
    throw new UserError(
      `${describeRef(refOf(deployer))} deploys ${code(folder)}, and I found no such source of ${subject} in ${checkout.name}.`,
    );
  }
  const candidates = named.length > 0 ? named : possible;
  if (candidates.length > MAX_RENDERINGS) {
    throw new UserError(
      `${candidates.length} places in ${checkout.name} may give ${subject}, so give \`--source\` this environment's folder.`,
    );
  }
  const results = await pMap(candidates, (origin) => tryRender(origin), { concurrency: 4 });
  const renderings = candidates.flatMap((origin, index): Rendering[] => {
    const objects = results[index];
    const object = Array.isArray(objects) && versionIn(objects, live);
    return object ? [{ origin, objects, mismatches: unexplained(object, live, schema) }] : [];
  });
  let tied = best(renderings, (each) => sizeOf(each.mismatches));
  if (tied.length > 1) tied = await byOtherObjects(tied, question);
  tied = best(tied, ({ origin }) => Number(origin.isBase ?? false));
  const [chosen] = tied;
  // What could not be rendered may be the real source, unless the best fit leaves nothing unexplained.
  const failure = results.find(
    (result, index) => result instanceof UserError && candidates[index]?.name !== chosen?.origin.name,
  );
  const isExact = chosen?.mismatches.every(
    ({ path, before }) => before === undefined && ['labels', 'annotations'].includes(String(path.at(-2))),
  );
  if (failure && (!isExact || chosen?.origin.isBase)) throw failure;
  const names = [...new Set(tied.map(({ origin }) => origin.name))];
  if (names.length > 1) {
    throw new UserError(
      `${capitalize(listOf(names, 4))} fit ${subject} equally well, so I cannot tell which one to change.`,
    );
  }
  return chosen;
}
