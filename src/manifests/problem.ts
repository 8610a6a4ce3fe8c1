/** What is wrong at one line. `readManifests` adds the file's name. It never quotes a value, which may be a secret. */
export class Problem extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export class BrokenAlias extends Problem {
  constructor(line: number) {
    super(line, 'this alias has no complete anchor above it. If the `*` is text, put it in quotes.');
  }
}

export const GET_YAML = '`kubectl get KIND NAME -o yaml`';

export function lostIndentation(line: number): Problem {
  return new Problem(
    line,
    'the indentation seems to be lost, so it is unclear which field belongs where. Use the original file, or copy it again inside a code block.',
  );
}

export function unrenderedTemplate(line: number): Problem {
  return new Problem(
    line,
    'this is an unrendered Helm template (`{{ … }}`). Render it with `helm template`, and use the output.',
  );
}

/** Anything but a plain field name could be a stray piece of a value. */
export function fieldName(key: string): string {
  return /^[\w./-]{1,100}$/.test(key) ? `\`${key}\`` : 'a key';
}

export function duplicateKey(line: number, key: string, firstLine: number): Problem {
  return new Problem(
    line,
    `${fieldName(key)} is a duplicate of the key on line ${firstLine}. Remove one, fix the indentation, or put \`---\` between objects.`,
  );
}

const INDENTATION = 'Check the indentation here and on the line before, and quote any value that contains `: `.';

export function notYaml(line: number, advice = INDENTATION): Problem {
  return new Problem(line, `this is not valid YAML. ${advice}`);
}
