import { Download } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted, listed } from '../../engine/model/prose.ts';
import { toolsThatCut } from '../../scenario/link-length.ts';
import { appAddress } from '../navigation/address.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { Option, Output, Segments, Warning } from './controls.tsx';
import { download, fileStem } from './download.ts';
import { ShareContents } from './ShareContents.tsx';
import { StaleWarning } from './StaleWarning.tsx';
import { sharingTasks } from './sharing-tasks.ts';
import { embedSnippet, markdownLink } from './snippets.ts';
import type { SharePreview } from './tasks.ts';

const FORMS = [
  { id: 'link', title: 'Link' },
  { id: 'markdown', title: 'Markdown' },
  { id: 'embed', title: 'Embed' },
  { id: 'file', title: 'File' },
] as const;

export type ShareForm = (typeof FORMS)[number]['id'];

const TEXTS = {
  link: { label: 'Link', copy: 'Copy link', write: (app: string, fragment: string): string => app + fragment },
  markdown: { label: 'Markdown link', copy: 'Copy Markdown', write: markdownLink },
  embed: { label: 'Embed snippet', copy: 'Copy snippet', write: embedSnippet },
} as const;

const isOnThisMachine = (): boolean => ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

function LinkOutput({ form, preview }: { form: keyof typeof TEXTS; preview?: SharePreview }): ReactElement {
  const { label, copy, write } = TEXTS[form];
  const app = appAddress();
  const text = preview?.fragment ? write(app, preview.fragment) : '';
  const length = app.length + (preview?.length ?? 0);
  const tools = form === 'embed' ? [] : toolsThatCut(length);
  const remedy = preview?.onlyContainer
    ? 'Send a file instead.'
    : 'Keep only what this container needs, or send a file.';
  return (
    <>
      <Output label={label} text={text} rows={3} wrap />
      <div className="flex items-center justify-between gap-3">
        <p role="status" className="text-xs text-muted">
          {preview ? counted(length, 'character') : 'Making the link…'}
          {preview &&
            isOnThisMachine() &&
            '. It points at this machine, so others need whyenv running at the same address.'}
        </p>
        <CopyButton variant="primary" disabled={text === ''} text={text}>
          {copy}
        </CopyButton>
      </div>
      {preview && !preview.fragment && <Warning>This is too long for a browser to open. {remedy}</Warning>}
      {preview?.fragment && tools.length > 0 && (
        <Warning>
          This link is too long for {listed(tools)}. {remedy}
        </Warning>
      )}
    </>
  );
}

export default function SharePanel({ initialForm }: { initialForm: ShareForm }): ReactElement {
  const [form, setForm] = useState(initialForm);
  const [includeSecrets, setIncludeSecrets] = useState(false);
  const [onlyContainer, setOnlyContainer] = useState(false);
  const container = useEngine((state) => state.screen?.table?.container);
  const choices = { includeSecrets, onlyContainer };
  const { value: latest, error } = useAnswer(() => sharingTasks.preview(choices), [includeSecrets, onlyContainer]);
  // The link from before a box was unticked may hold secrets, so it must not be there to copy.
  const preview =
    latest?.includeSecrets === includeSecrets && latest.onlyContainer === onlyContainer ? latest : undefined;

  async function handleSave(): Promise<void> {
    download(`${fileStem(container?.workload)}.whyenv.json`, await sharingTasks.scenarioFile(choices));
  }

  return (
    <div className="flex flex-col gap-3">
      <StaleWarning>What you share has the error, and not that table.</StaleWarning>
      <Segments label="Share as" options={FORMS} chosen={form} onChoose={setForm} />
      {form === 'file' ? (
        <div className="flex items-center justify-between gap-3">
          <p className="text-muted">For what is too big for a link. Drop the file on whyenv to open it.</p>
          <Button variant="primary" icon={Download} disabled={!preview} onClick={handleSave}>
            Save file
          </Button>
        </div>
      ) : (
        <LinkOutput form={form} preview={preview} />
      )}
      {error && <Warning>{error}</Warning>}
      {preview && preview.changed.length > 0 && (
        <Warning>
          Redaction changes the result for {listed(preview.changed)}. Open the link and check it before you send it.
        </Warning>
      )}
      <div className="grid gap-3 border-t pt-3 sm:grid-cols-2">
        <Option
          label="Only what this container needs"
          detail="Leaves out the other objects and files."
          checked={onlyContainer}
          disabled={!container}
          onChange={setOnlyContainer}
        />
        <Option
          label="Include secret values"
          detail="Whoever gets this can read them."
          checked={includeSecrets}
          onChange={setIncludeSecrets}
        />
      </div>
      {latest && (
        <section aria-label="What goes in" aria-busy={!preview} className="border-t pt-3">
          <h3 className="mb-2 font-semibold">What goes in</h3>
          <ShareContents preview={latest} />
        </section>
      )}
    </div>
  );
}
