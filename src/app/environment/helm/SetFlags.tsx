import { Plus, X } from 'lucide-react';
import { type ReactElement, type SyntheticEvent, useEffect, useRef, useState } from 'react';
import { SET_FLAGS } from '../../../engine/builders/helm/args/flags.ts';
import { type Flag, parseHelmArgs } from '../../../engine/builders/helm/args/parse-args.ts';
import { splitHelmCommand } from '../../../engine/builders/helm/args/split-command.ts';
import { MASK } from '../../../engine/model/secrecy.ts';
import { useWorkbench } from '../../state/workbench.ts';
import { Button } from '../../ui/Button.tsx';
import { tasksOf } from '../../worker/client.ts';
import { useAnswer } from '../../worker/use-answer.ts';
import { withoutFlags, withText } from './edit-args.ts';

interface Props {
  readonly args: readonly string[];
  readonly onChange: (args: readonly string[]) => void;
}

function FlagRow({ args, flag, isSecret, onChange }: Props & { flag: Flag; isSecret: boolean }): ReactElement {
  const box = useRef<HTMLInputElement>(null);
  const shown = useWorkbench(({ shownArgument }) =>
    shownArgument?.line === flag.index + 1 ? shownArgument : undefined,
  );
  const revealed = useWorkbench((state) => state.revealed);
  const [isFocused, setIsFocused] = useState(false);
  useEffect(() => {
    if (!shown) return;
    box.current?.focus();
    box.current?.setSelectionRange(shown.column - 1 - flag.offset, shown.endColumn - 1 - flag.offset);
    useWorkbench.setState({ shownArgument: undefined });
  }, [shown, flag.offset]);
  const isMasked = isSecret && !revealed && !isFocused;
  const key = flag.text.split('=', 1)[0];
  return (
    <li className="mb-1 flex items-center gap-2">
      <span className="shrink-0 font-mono text-xs text-muted">{flag.name}</span>
      <input
        ref={box}
        aria-label={`${flag.name} ${key}`}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        className="field min-h-7 flex-1 py-0 font-mono text-xs"
        // Like the editor, the box shows its text as it is to someone who edits it.
        value={isMasked ? `${key}=${MASK}` : flag.text}
        onFocus={() => setIsFocused(true)}
        onBlur={() => setIsFocused(false)}
        onChange={({ target }) => isMasked || onChange(withText(args, flag, target.value))}
      />
      <Button
        small
        variant="ghost"
        icon={X}
        aria-label={`Remove ${flag.name} ${key}`}
        onClick={() => onChange(withoutFlags(args, [flag]))}
      />
    </li>
  );
}

/** The `--set` flags of every kind, and the other flags that bear on a render, each in a box of its own. */
export function SetFlags({ args, onChange }: Props): ReactElement {
  const [added, setAdded] = useState('');
  const { value: secret } = useAnswer(() => tasksOf<typeof import('../tasks.ts')>('environment').secretArguments(), []);
  const { sets, flags, problems } = parseHelmArgs(args);
  const others = flags.filter(({ name }) => ['--namespace', '--kube-version', '--api-versions'].includes(name));
  const refused = problems.filter(({ index }) => args[index]?.startsWith('-'));

  function handleAdd(event: SyntheticEvent): void {
    event.preventDefault();
    const typed = added.trim();
    const words = typed.startsWith('-') ? splitHelmCommand(`helm template ${typed}`) : ['--set', typed];
    if (!words) return;
    onChange([...args, ...words]);
    setAdded('');
  }

  return (
    <div>
      <h2 className="mb-1 text-xs font-semibold text-muted">
        Flags <span className="font-normal">· --set wins over every file</span>
      </h2>
      <ul aria-label="Flags">
        {[...others, ...sets].map((flag) => (
          <FlagRow
            key={flag.index}
            args={args}
            flag={flag}
            isSecret={SET_FLAGS.some((name) => name === flag.name) && (secret?.includes(flag.index) ?? true)}
            onChange={onChange}
          />
        ))}
        {refused.map(({ index, realError }) => (
          <li key={index} className="mb-1 flex items-center gap-2 text-xs text-danger">
            <span className="min-w-0 flex-1 wrap-anywhere">{realError}</span>
            <Button
              small
              variant="ghost"
              icon={X}
              aria-label={`Remove: ${realError}`}
              onClick={() => onChange(args.toSpliced(index, 1))}
            />
          </li>
        ))}
      </ul>
      <form className="flex gap-2" onSubmit={handleAdd}>
        <input
          aria-label="Another flag"
          placeholder="key=value, or --set-string key=value"
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          className="field min-h-7 flex-1 py-0 font-mono text-xs"
          value={added}
          onChange={({ target }) => setAdded(target.value)}
        />
        <Button small type="submit" icon={Plus} className="h-7!" disabled={!added.trim()}>
          Add
        </Button>
      </form>
    </div>
  );
}
