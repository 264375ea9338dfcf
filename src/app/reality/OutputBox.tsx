import { ClipboardCheck, Pencil, Trash2 } from 'lucide-react';
import { type ClipboardEvent, type ReactElement, useId, useState } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { useClaimedPaste } from '../files/paste.ts';
import { RevealButton } from '../inspector/RevealButton.tsx';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import type { Table } from '../worker/protocol.ts';
import { setOutput, usePasted } from './pasted.ts';

/** The kinds for which kubectl picks a pod by itself. */
const HAS_PODS = /^(?:Pod|Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job)$/;

/** A name from a manifest goes into a command only where a shell would take it for a plain word. */
const word = (name: string, otherwise: string): string => (/^[a-z\d][a-z\d.-]*$/.test(name) ? name : otherwise);

function commandFor({ namespace, kind, workload, container }: Table['container']): string {
  const target = HAS_PODS.test(kind) ? `${kind.toLowerCase()}/${word(workload, 'NAME')}` : 'POD';
  return `kubectl exec -n ${word(namespace, 'NAMESPACE')} ${target} -c ${word(container, 'CONTAINER')} -- env`;
}

/** Takes the output of `env`. Once pasted it folds away, since it shows secrets in the clear. */
export function OutputBox({ container }: { container: Table['container'] }): ReactElement {
  const output = usePasted((state) => state.output);
  const [isEditing, setEditing] = useState(false);
  const [wasPasted, setWasPasted] = useState(false);
  const box = useId();

  function takeOutput(text: string): void {
    setOutput(text);
    setEditing(false);
    setWasPasted(true);
  }
  // A paste that missed the box would otherwise become a file, and be saved.
  useClaimedPaste(takeOutput);

  function handlePaste(event: ClipboardEvent): void {
    if (output !== '') return;
    // A text area would drop the NULs of `env -0`, and the carriage returns inside values.
    event.preventDefault();
    takeOutput(event.clipboardData.getData('text/plain'));
  }

  if (output !== '' && !isEditing) {
    return (
      <div className="flex items-center gap-2 border-b px-3 py-2">
        <ClipboardCheck aria-hidden size={15} className="shrink-0 text-muted" />
        <span className="min-w-0 flex-1 truncate">
          {counted(output.trim().split(/[\n\0]/).length, 'line')} from a real pod
        </span>
        <RevealButton />
        <Button autoFocus={wasPasted} icon={Pencil} onClick={() => setEditing(true)}>
          <span className="@max-xl:sr-only">Edit</span>
        </Button>
        <Button icon={Trash2} onClick={() => setOutput('')}>
          <span className="@max-xl:sr-only">Clear</span>
        </Button>
      </div>
    );
  }
  const command = commandFor(container);
  return (
    <div className="grid gap-2 border-b px-3 py-3">
      <label htmlFor={box} className="font-semibold">
        What does a real pod have? Paste the output of this command.
      </label>
      <div className="flex items-center gap-2 rounded-md border bg-sunken py-1 pr-1 pl-2">
        <code className="min-w-0 flex-1 wrap-anywhere">{command}</code>
        <CopyButton small aria-label="Copy the command" text={command} />
      </div>
      <textarea
        id={box}
        // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus.
        autoFocus={isEditing || wasPasted}
        rows={6}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        placeholder={'HOSTNAME=api-6d4cf56db6-x7k2p\nLOG_LEVEL=info\n…'}
        className="field font-mono"
        value={output}
        onPaste={handlePaste}
        onChange={({ target }) => {
          setEditing(true);
          setOutput(target.value);
        }}
      />
      <div className="flex items-center gap-2">
        <p className="flex-1 text-xs text-muted">
          It stays in this tab’s memory: never saved, and never put in a link or an export.
        </p>
        {output !== '' && <Button onClick={() => setEditing(false)}>Done</Button>}
      </div>
    </div>
  );
}
