import type { Cluster } from '../cluster/fleet.ts';
import { explainAction } from '../document/actions.ts';
import type { Action } from '../document/document.ts';
import type { Located } from '../history/records.ts';
import { askCommand } from '../remedy/commands.ts';

/** The command that stands for a row's button, in a list of these objects. */
export function explainCommandAmong(items: Located[], fleet: Cluster[]): (action: Action) => string | undefined {
  const keyOf = ({ value }: Action): string => JSON.stringify(value);
  const byButton = new Map(items.map((item) => [keyOf(explainAction(item.object, item.cluster)), item]));
  return (action) => {
    const item = byButton.get(keyOf(action));
    return item && askCommand(fleet.find(({ info }) => info.name === item.cluster)?.info ?? {}, item.object);
  };
}
