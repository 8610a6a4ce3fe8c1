import { answerMessages } from '../util/worker.ts';
import { createMasker, type MaskOptions } from './mask.ts';
import { runTask, type Task } from './tasks.ts';

answerMessages(({ options, task, args }: { options: MaskOptions; task: Task; args: unknown[] }) =>
  runTask(createMasker(options), task, args),
);
