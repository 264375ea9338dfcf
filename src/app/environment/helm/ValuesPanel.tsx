import { type ReactElement, type SyntheticEvent, useId, useState } from 'react';
import { parseHelmArgs } from '../../../engine/builders/helm/args/parse-args.ts';
import type { Build } from '../../../engine/report.ts';
import { useWorkbench } from '../../state/workbench.ts';
import { Button } from '../../ui/Button.tsx';
import { withText } from './edit-args.ts';
import { takeHelmCommand } from './paste-command.ts';
import { SetFlags } from './SetFlags.tsx';
import { ValuesFiles } from './ValuesFiles.tsx';

const setArgs = (helmArgs: readonly string[]): void => useWorkbench.getState().setSettings({ helmArgs });

function ReleaseName({ args }: { args: readonly string[] }): ReactElement {
  const { name, chart, command } = parseHelmArgs(args);
  // An empty name would shift the arguments, so the box can be empty while they are not.
  const [isCleared, setIsCleared] = useState(false);
  function handleChange(typed: string): void {
    const text = typed.trim().replace(/^-+/, '');
    setIsCleared(text === '');
    if (text === '' && name && command === 'template') setArgs(args.toSpliced(name.index, 1));
    else if (text !== '') setArgs(name ? withText(args, name, text) : args.toSpliced(chart?.index ?? 0, 0, text));
  }
  return (
    <label className="flex items-center gap-2">
      <span className="text-xs font-semibold text-muted">Release name</span>
      <input
        className="field w-36 flex-1 font-mono"
        placeholder="release-name"
        spellCheck={false}
        autoCapitalize="off"
        value={isCleared ? '' : (name?.text ?? '')}
        onChange={({ target }) => handleChange(target.value)}
        onBlur={() => setIsCleared(false)}
      />
    </label>
  );
}

function CommandBox(): ReactElement {
  const [text, setText] = useState('');
  const [isRefused, setIsRefused] = useState(false);
  const errorId = useId();
  function take(command: string): void {
    const isTaken = takeHelmCommand(command);
    setText(isTaken ? '' : command);
    setIsRefused(!isTaken);
  }
  function handleSubmit(event: SyntheticEvent): void {
    event.preventDefault();
    take(text);
  }
  return (
    <form className="flex flex-wrap gap-x-2 gap-y-1" onSubmit={handleSubmit}>
      <input
        aria-label="helm command"
        aria-invalid={isRefused}
        aria-describedby={errorId}
        placeholder="Paste a helm command"
        spellCheck={false}
        autoCapitalize="off"
        className="field w-32 flex-1 font-mono placeholder:font-sans"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onPaste={(event) => {
          // The box would drop the line breaks of a continued command.
          if (takeHelmCommand(event.clipboardData.getData('text/plain'))) event.preventDefault();
        }}
      />
      <Button type="submit" disabled={!text.trim()}>
        Use
      </Button>
      <p id={errorId} aria-live="polite" className="w-full text-xs text-danger empty:hidden">
        {isRefused && 'That is no helm template, install or upgrade command, or a quote in it is not closed.'}
      </p>
    </form>
  );
}

/** Edits `helmArgs`: the values files in their order, the `--set` flags and the release's name. */
export default function ValuesPanel({ build }: { build: Build }): ReactElement {
  const args = useWorkbench((state) => state.scenario.settings?.helmArgs) ?? build.settings.helmArgs ?? [build.folder];
  return (
    <section
      aria-label="Values"
      className="grid max-h-[45dvh] shrink-0 grid-cols-1 items-start gap-x-6 gap-y-3 overflow-y-auto border-b bg-sunken px-3 py-2.5 @2xl:grid-cols-2"
    >
      <ValuesFiles key={build.id} args={args} chart={build.folder} onChange={setArgs} />
      <SetFlags args={args} onChange={setArgs} />
      <ReleaseName args={args} />
      <CommandBox />
    </section>
  );
}
